#include "frontend/line_map.h"

#include "frontend/refusal.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace f90cuda::frontend {

LineMap::LineMap(const ir::SourceBuffer &buffer) {
  const std::string &text = buffer.text;
  markers_[1] = {buffer.path, 1};
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lineStarts_.push_back(start);
    if (text[start] != '#') continue;

    std::istringstream words{text.substr(start + 1, end - start - 1)};
    ir::Location marker = locate(start);
    if (int line = 0; words >> line) {
      marker.line = line;
      if (std::string file; words >> std::quoted(file)) marker.file = file;
      markers_[static_cast<int>(lineStarts_.size()) + 1] = marker;
      continue;
    }
    words.clear();
    if (std::string directive; words >> directive && directive != "pragma")
      throw Refusal{marker, "the directive '#" + directive + "' has not been preprocessed"};
  }
}

int LineMap::physicalLine(std::size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
}

ir::Location LineMap::locate(std::size_t offset) const {
  const int line = physicalLine(offset);
  if (line == 0) return markers_.begin()->second;
  const auto &[markedLine, marker] = *std::prev(markers_.upper_bound(line));
  return {marker.file, marker.line + line - markedLine, static_cast<int>(offset - lineStarts_[line - 1]) + 1};
}

} // namespace f90cuda::frontend
