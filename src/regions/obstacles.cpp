#include "regions/obstacles.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

constexpr std::size_t mostObstacles = 20;

/// Whether lowering stopped there, and so has not seen what follows.
bool mayHideOthers(RefusalCode code) {
  return code == RefusalCode::EarlyExit || (code >= RefusalCode::MissingBody && code < RefusalCode::TooLarge);
}

} // namespace

ir::Obstacle obstacleOf(const Refusal &refusal, const ir::Location &fallback) {
  return {refusal.place.line != 0 ? refusal.place : fallback, std::string(nameOf(refusal.code)), refusal.text,
          std::string(remedyFor(refusal.code))};
}

std::vector<ir::Obstacle> doubtsOf(const Region &region) {
  std::vector<ir::Obstacle> doubts;
  if (!region.preconditions.mayFail && region.preconditions.requirements.empty()) return doubts;
  for (const Refusal &doubt : region.preconditions.doubts)
    if (doubts.size() < mostObstacles && std::ranges::count(doubts, doubt.text, &ir::Obstacle::message) == 0)
      doubts.push_back(obstacleOf(doubt, region.location));
  return doubts;
}

std::vector<ir::Obstacle> obstaclesOf(const Refusal &first, Candidate candidate, facts::Liveness &liveness,
                                      support::Timings &timings) {
  std::vector<Refusal> all{first};
  const auto addOthers = [&](const Refusal &refusal) {
    all.insert(all.end(), refusal.others.begin(), refusal.others.end());
  };
  addOthers(first);
  if (mayHideOthers(first.code)) {
    std::vector<Refusal> passedOver;
    candidate.source.passedOver = &passedOver;
    candidate.searchInside = nullptr;
    support::Timings untimed(false);
    PassLog unlisted(untimed, false);
    std::optional<Refusal> last;
    try {
      timings.time("further obstacles", [&] { compile(candidate, liveness, unlisted); });
    } catch (const Refusal &refusal) {
      last = refusal;
    }
    all.insert(all.end(), passedOver.begin(), passedOver.end());
    if (last && last->code != RefusalCode::TooShort) {
      all.push_back(*last);
      addOthers(*last);
    }
  }
  std::vector<ir::Obstacle> obstacles;
  for (const Refusal &refusal : all)
    if (obstacles.size() < mostObstacles &&
        std::ranges::count(obstacles, refusal.text, &ir::Obstacle::message) == 0)
      obstacles.push_back(obstacleOf(refusal, candidate.original[0].location));
  return obstacles;
}

} // namespace f90cuda::regions
