// The output of --explain.
#pragma once

#include "ir/remark.h"

namespace f90cuda::driver {

/// These sort by position, and drop repeats.
std::string remarksAsText(std::vector<ir::Remark> remarks);
std::string remarksAsJson(std::vector<ir::Remark> remarks);
/// Only what keeps whole files and outer loops from the GPU, with the remedies.
std::string obstaclesAsText(std::vector<ir::Remark> remarks);

} // namespace f90cuda::driver
