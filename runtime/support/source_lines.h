// Where a region is in the user's program.
#pragma once

#include <string>

namespace f90cuda::runtime {

struct SourceLines {
  std::string file;
  int line = 0;
  int endLine = 0;

  /// FILE:LINE, or FILE:LINE-END. A library routine has only its name.
  std::string lines() const {
    if (line == 0) return file;
    return file + ":" + std::to_string(line) + (endLine != line ? "-" + std::to_string(endLine) : "");
  }
};

} // namespace f90cuda::runtime
