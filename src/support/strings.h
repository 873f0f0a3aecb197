// Small helpers for making text.
#pragma once

#include <string>
#include <vector>

namespace f90cuda::support {

inline std::string joined(const std::vector<std::string> &items, const std::string &separator = ", ") {
  std::string text;
  for (const std::string &item : items) text += (&item == items.data() ? "" : separator) + item;
  return text;
}

} // namespace f90cuda::support
