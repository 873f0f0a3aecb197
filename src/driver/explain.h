// The output of --explain.
#pragma once

#include "ir/remark.h"

namespace f90cuda::driver {

/// Both sort by position, and drop repeats.
std::string remarksAsText(std::vector<ir::Remark> remarks);
std::string remarksAsJson(std::vector<ir::Remark> remarks);

} // namespace f90cuda::driver
