#include "support/line_list.h"

#include "support/messages.h"

#include <algorithm>
#include <charconv>

namespace f90cuda::runtime {
namespace {

/// Whether one path ends with the other: a file may have been compiled under a longer or a shorter name.
bool sameFile(std::string_view a, std::string_view b) {
  if (a.size() < b.size()) std::swap(a, b);
  return a.ends_with(b) && (a.size() == b.size() || a[a.size() - b.size() - 1] == '/');
}

} // namespace

LineList::LineList(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = std::min(text.find(','), text.size());
    if (length > 0) items_.push_back(parse(text.substr(0, length)));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

LineList::Item LineList::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  Item item{std::string(text), std::string(text.substr(0, colon))};
  if (colon == std::string_view::npos) return item;
  const char *end = text.data() + text.size();
  std::from_chars_result read = std::from_chars(text.data() + colon + 1, end, item.first);
  item.last = item.first;
  if (read.ec == std::errc() && read.ptr != end && *read.ptr == '-')
    read = std::from_chars(read.ptr + 1, end, item.last);
  if (read.ec != std::errc() || read.ptr != end || item.file.empty() || item.first < 0 ||
      item.last < item.first)
    fatal("F90CUDA_SERIAL has '%s', but takes FILE, FILE:LINE or FILE:FIRST-LAST", item.text.c_str());
  return item;
}

bool LineList::names(std::string_view file, int line, int endLine) {
  bool named = false;
  for (Item &item : items_) {
    if (line > item.last || endLine < item.first || !sameFile(file, item.file)) continue;
    named = item.used = true;
    item.first = std::min(item.first, line);
    item.last = std::max(item.last, endLine);
  }
  return named;
}

std::vector<std::string> LineList::unused() const {
  std::vector<std::string> texts;
  for (const Item &item : items_)
    if (!item.used) texts.push_back(item.text);
  return texts;
}

} // namespace f90cuda::runtime
