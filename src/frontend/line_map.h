// From places in a buffer to the places that the user knows.
#pragma once

#include "ir/source.h"

#include <map>

namespace f90cuda::frontend {

class LineMap {
public:
  /// Throws a Refusal at a preprocessor directive, which Flang would obey and gfortran would not.
  explicit LineMap(const ir::SourceBuffer &buffer);

  int physicalLine(std::size_t offset) const;
  ir::Location locate(std::size_t offset) const;

private:
  std::vector<std::size_t> lineStarts_;
  std::map<int, ir::Location> markers_; ///< By the physical line that each one describes.
};

} // namespace f90cuda::frontend
