// The generated C++ and CUDA files of one source.
#pragma once

#include "transform/regions.h"

namespace f90cuda::codegen {

struct Files {
  std::string cuda; ///< The C++ compiler takes its bodies too, for sim.
  std::string cpp;
};

/// Gives each region its launcher's name. `cudaName` is how the C++ includes the CUDA.
Files generateFiles(std::vector<transform::PlannedRegion> &regions, const std::string &unit,
                    const std::string &cudaName, bool withCuda);

} // namespace f90cuda::codegen
