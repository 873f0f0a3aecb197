// The generated C++ and CUDA files of one source.
#pragma once

#include "loops/planned_region.h"

namespace f90cuda::codegen {

struct Files {
  std::string cuda; ///< The C++ compiler takes its bodies too, for sim.
  std::string cpp;
};

struct NamedRegion {
  std::string launcher; ///< What the host program calls.
  loops::PlannedRegion planned;
  int weight = 0; ///< Only for a loop that has waited for the link.
};

/// `cudaName` is how the C++ includes the CUDA.
Files generateFiles(std::span<const NamedRegion> regions, const std::string &unit,
                    const std::string &cudaName, bool withCuda);

} // namespace f90cuda::codegen
