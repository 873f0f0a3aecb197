// Notices when other programs have the cores.
//
// A team then waits milliseconds for a thread that is not running, at the end of every loop of microseconds.
// A clock shows that. It decides who runs a loop's parts, and never what the parts are, so results do not
// depend on it.
#pragma once

#include "support/thresholds.h"

#include <algorithm>
#include <chrono>

namespace f90cuda::runtime {

class Oversubscription {
public:
  using Clock = std::chrono::steady_clock;

  bool holdsAt(Clock::time_point time) const { return time < until_; }

  /// `alone` is how long one thread would have taken.
  void teamRan(Clock::time_point start, Clock::time_point end, Clock::duration alone) {
    credit_ = std::min<Clock::duration>(credit_ + alone - (end - start), threshold::mostTeamCredit);
    if (credit_ == threshold::mostTeamCredit) pause_ = threshold::firstTeamPause;
    if (credit_ >= -threshold::toleratedTeamLoss) return;
    until_ = end + pause_;
    pause_ = std::min<Clock::duration>(2 * pause_, threshold::longestTeamPause);
    credit_ = {};
  }

private:
  Clock::duration credit_{};
  Clock::duration pause_ = threshold::firstTeamPause;
  Clock::time_point until_;
};

} // namespace f90cuda::runtime
