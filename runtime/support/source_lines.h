// Where a region is in the user's program.
#pragma once

#include <string>

namespace f90cuda::runtime {

struct SourceLines {
  std::string file;
  int line = 0;
  int endLine = 0;

  /// FILE:LINE, or FILE:LINE-END.
  std::string lines() const {
    return file + ":" + std::to_string(line) + (endLine != line ? "-" + std::to_string(endLine) : "");
  }
};

} // namespace f90cuda::runtime
