// The generated C++ and CUDA files of one source.
#pragma once

#include "loops/planned_region.h"

namespace f90cuda::codegen {

struct Files {
  std::string cuda; ///< The C++ compiler takes its bodies too, for sim.
  std::string cpp;
};

/// What the host program calls to run the region at `position`, counted from 0.
std::string launcherSymbol(const std::string &unit, std::size_t position);

/// `cudaName` is how the C++ includes the CUDA.
Files generateFiles(std::span<const loops::PlannedRegion> regions, const std::string &unit,
                    const std::string &cudaName, bool withCuda);

} // namespace f90cuda::codegen
