#include "frontend/line_map.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace f90cuda::frontend {

ir::Location afterLine(std::string_view line, ir::Location here) {
  ++here.line;
  if (!line.starts_with('#')) return here;
  std::istringstream words{std::string(line.substr(1))};
  if (int number = 0; words >> number) {
    here.line = number;
    if (std::string file; words >> std::quoted(file)) here.file = file;
  }
  return here;
}

std::string markerFor(const ir::Location &location) {
  std::ostringstream marker;
  marker << "# " << location.line << ' ' << std::quoted(location.file) << '\n';
  return marker.str();
}

LineMap::LineMap(const ir::Source &source) {
  const std::string_view text = source.text;
  markers_[1] = {source.path, 1};
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lineStarts_.push_back(start);
    if (text[start] == '#')
      markers_[physicalLine(start) + 1] = afterLine(text.substr(start, end - start), locate(start));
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
