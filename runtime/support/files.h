// Reading the small files that describe a machine.
#pragma once

#include <string>

namespace f90cuda::runtime {

/// The first 4096 bytes of a file, or nothing.
std::string readSmallFile(const std::string &path);

} // namespace f90cuda::runtime
