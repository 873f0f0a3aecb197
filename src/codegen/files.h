// The generated C++ and CUDA files of one source.
#pragma once

#include "transform/regions.h"

namespace f90cuda::codegen {

struct Files {
  std::string kernels; ///< The bodies that both nvcc and, for sim, the C++ compiler take.
  std::string cuda;
  std::string cpp;
};

/// Gives each region its launcher's name. `header` is what the other two files call the first.
Files generateFiles(std::vector<transform::PlannedRegion> &regions, const std::string &unit,
                    const std::string &header, bool withCuda);

} // namespace f90cuda::codegen
