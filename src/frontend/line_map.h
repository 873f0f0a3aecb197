// From places in the source's text to the places that the user knows.
#pragma once

#include "ir/source.h"

#include <map>
#include <string_view>

namespace f90cuda::frontend {

/// Where the line after `line` is, which a line marker decides.
ir::Location afterLine(std::string_view line, ir::Location here);
/// The line marker, with its newline, that puts the next line there.
std::string markerFor(const ir::Location &location);

class LineMap {
public:
  explicit LineMap(const ir::Source &source);

  int physicalLine(std::size_t offset) const;
  ir::Location locate(std::size_t offset) const;

private:
  std::vector<std::size_t> lineStarts_;
  std::map<int, ir::Location> markers_; ///< By the physical line that each one describes.
};

} // namespace f90cuda::frontend
