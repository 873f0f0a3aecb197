// From a lowered file to its regions and their code.
#pragma once

#include "ir/launch_site.h"
#include "ir/remark.h"
#include "store/stored_file.h"
#include "support/timings.h"

namespace f90cuda::translate {

struct OffloadOptions {
  std::string unit; ///< An identifier that no other object file of a program has.
  std::string stem; ///< The generated files are STEM.cu and STEM.cpp, which includes it.
  bool strictFp = false;
  bool cuda = true;
  std::string passFolder; ///< Gets STEM.NN-PASS.txt after each pass. Empty if those are not wanted.
  support::Timings &timings;
};

struct Offload {
  std::vector<ir::LaunchSite> regions;
  std::vector<ir::Remark> remarks;
  store::StoredFile stored;
  /// Empty if there are no regions, other than waiting loops. `cpp` expects the fat binary made of `cuda` at
  /// the symbol f90cuda_image_UNIT.
  std::string cuda;
  std::string cpp;
};

Offload offload(ir::Program &program, const OffloadOptions &options);

} // namespace f90cuda::translate
