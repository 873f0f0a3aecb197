// Reads a section of a binary that the loader leaves in the file.
#pragma once

#include <string>

namespace f90cuda::runtime {

/// Empty if the file cannot be read, or has no such section.
std::string readSection(const std::string &path, std::string_view name);

} // namespace f90cuda::runtime
