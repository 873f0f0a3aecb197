#include "driver/explain.h"

#include "translate/protocol.h"

#include <algorithm>
#include <tuple>

namespace f90cuda::driver {
namespace {

void sortByPosition(std::vector<ir::Remark> &remarks) {
  const auto position = [](const ir::Remark &remark) {
    return std::tie(remark.location.file, remark.location.line, remark.location.column);
  };
  std::ranges::stable_sort(remarks, {}, position);
  const auto repeats = std::ranges::unique(remarks, [&](const ir::Remark &left, const ir::Remark &right) {
    return position(left) == position(right) && left.message == right.message;
  });
  remarks.erase(repeats.begin(), repeats.end());
}

} // namespace

std::string remarksAsText(std::vector<ir::Remark> remarks) {
  sortByPosition(remarks);
  std::string text;
  for (const auto &[location, outcome, message] : remarks)
    text += location.file + ":" + std::to_string(location.line) + ":" + std::to_string(location.column) +
            ": remark: " + message + "\n";
  return text;
}

std::string remarksAsJson(std::vector<ir::Remark> remarks) {
  sortByPosition(remarks);
  return translate::encode(remarks);
}

} // namespace f90cuda::driver
