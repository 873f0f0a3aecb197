#include "cost/loop_progress.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace f90cuda::runtime {
namespace {

/// Many programs begin with tiny steps and let them grow, so a growth is taken to go on.
std::optional<double> advancesLeft(const LoopLimit &limit, double advance, double advanceBefore) {
  if (!(advance > 0) || !(limit.end >= limit.clock)) return std::nullopt;
  const double steady = (limit.end - limit.clock) / advance;
  if (limit.isCount != 0) return steady;
  if (!(advanceBefore > 0)) return std::nullopt;
  const double growth = advance / advanceBefore - 1;
  return growth > 0 ? std::log1p(steady * growth) / std::log1p(growth) : steady;
}

} // namespace

std::optional<double> LoopProgress::see(std::span<const LoopLimit> limits) {
  const bool isFirst = clocks_.size() != limits.size();
  clocks_.resize(limits.size());
  std::optional<double> least = HUGE_VAL;
  for (std::size_t number = 0; number < limits.size(); ++number) {
    const LoopLimit &limit = limits[number];
    Clock &clock = clocks_[number];
    const Clock before = std::exchange(clock, {limit.clock, isFirst ? 0 : limit.clock - clock.reading});
    const std::optional<double> left = advancesLeft(limit, clock.advance, before.advance);
    least = least && left ? std::optional(std::min(*least, *left)) : std::nullopt;
  }
  return least && std::isfinite(*least) ? least : std::nullopt;
}

} // namespace f90cuda::runtime
