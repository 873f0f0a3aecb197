#include "driver/explain.h"

#include "translate/protocol.h"

#include <algorithm>
#include <tuple>

namespace f90cuda::driver {
namespace {

auto placeOf(const ir::Remark &remark) {
  return std::tie(remark.location.file, remark.location.line, remark.location.column);
}

void sortByPosition(std::vector<ir::Remark> &remarks) {
  const auto key = [](const ir::Remark &remark) {
    return std::tuple_cat(placeOf(remark), std::tie(remark.message));
  };
  std::ranges::sort(remarks, {}, key);
  const auto repeats = std::ranges::unique(remarks, {}, key);
  remarks.erase(repeats.begin(), repeats.end());
}

void dropSuperseded(std::vector<ir::Remark> &remarks) {
  std::set<std::tuple<std::string, int, int>> decided;
  for (const ir::Remark &remark : remarks)
    if (remark.isFromLink) decided.insert(placeOf(remark));
  std::erase_if(remarks, [&](const ir::Remark &remark) {
    return !remark.isFromLink && decided.contains(placeOf(remark));
  });
}

std::string lineAt(const ir::Location &place, const std::string &kind, const std::string &text) {
  return place.file + ":" + std::to_string(place.line) + ":" + std::to_string(place.column) + ": " + kind +
         ": " + text + "\n";
}

} // namespace

std::string remarksAsText(std::vector<ir::Remark> remarks) {
  sortByPosition(remarks);
  std::string text;
  for (const ir::Remark &remark : remarks) {
    std::string message = remark.message;
    for (const ir::Obstacle &obstacle : remark.obstacles)
      if (remark.outcome != ir::Outcome::Parallel)
        message += (&obstacle == remark.obstacles.data() ? "" : "; and " + obstacle.message) + " [" +
                   obstacle.code + "]";
    text += lineAt(remark.location, "remark", message);
  }
  return text;
}

std::string remarksAsJson(std::vector<ir::Remark> remarks) {
  sortByPosition(remarks);
  return translate::encode(remarks);
}

std::string obstaclesAsText(std::vector<ir::Remark> remarks) {
  dropSuperseded(remarks);
  sortByPosition(remarks);
  std::string text;
  const ir::Remark *outer = nullptr;
  for (const ir::Remark &remark : remarks) {
    if (remark.isMinor || remark.repeats ||
        (outer && outer->location.file == remark.location.file && remark.location.line <= outer->endLine))
      continue;
    outer = &remark;
    if (remark.obstacles.empty() || remark.outcome == ir::Outcome::FollowsData ||
        remark.outcome == ir::Outcome::Parallel)
      continue;
    text += lineAt(remark.location, "remark", remark.message.substr(0, remark.message.find(": ")));
    for (const auto &[place, code, message, remedy] : remark.obstacles)
      text += lineAt(place, "note", message + " [" + code + "]. " + remedy);
  }
  return text;
}

} // namespace f90cuda::driver
