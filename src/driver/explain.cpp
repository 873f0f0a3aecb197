#include "driver/explain.h"

#include "translate/protocol.h"

#include <algorithm>
#include <tuple>

namespace f90cuda::driver {
namespace {

void sortByPosition(std::vector<ir::Remark> &remarks) {
  const auto key = [](const ir::Remark &remark) {
    return std::tie(remark.location.file, remark.location.line, remark.location.column, remark.message);
  };
  std::ranges::sort(remarks, {}, key);
  const auto repeats = std::ranges::unique(remarks, {}, key);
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
