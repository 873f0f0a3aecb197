// Fortran that is added to the user's.
#pragma once

#include <string>
#include <vector>

namespace f90cuda::host {

/// Statements, one to a string, of any length. Leading blanks are their indentation, relative to the
/// statement that they are put next to.
using Lines = std::vector<std::string>;

inline void append(Lines &to, const Lines &more, int indent = 0) {
  for (const std::string &line : more) to.push_back(std::string(indent, ' ') + line);
}

} // namespace f90cuda::host
