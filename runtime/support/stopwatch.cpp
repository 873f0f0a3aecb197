#include "support/stopwatch.h"

#include "support/this_process.h"

#include <algorithm>
#include <utility>

namespace f90cuda::runtime {

void Stopwatch::restart(bool runs) {
  runs_ = runs;
  current_ = Activity::Host;
  since_ = std::chrono::steady_clock::now();
  totals_ = {};
}

Activity Stopwatch::switchWhileRunning(Activity next) {
  if (!onInitialThread()) return next;
  const auto now = std::chrono::steady_clock::now();
  const Activity before = current();
  totals_[static_cast<int>(before)] += now - std::exchange(since_, now);
  current_.store(next, std::memory_order_relaxed);
  return before;
}

ActivityTimes Stopwatch::totals() {
  switchTo(current());
  ActivityTimes seconds{};
  std::ranges::transform(totals_, seconds.begin(),
                         [](auto total) { return std::chrono::duration<double>(total).count(); });
  return seconds;
}

} // namespace f90cuda::runtime
