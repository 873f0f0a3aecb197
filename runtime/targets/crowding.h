// Notices when other programs have the cores.
//
// A team then waits milliseconds for a thread that is not running, at the end of every loop of microseconds.
// This is the one use of a clock that steers anything. It decides who runs a loop's parts, and never what the
// parts are, so results do not depend on it.
#pragma once

#include <algorithm>
#include <chrono>

namespace f90cuda::runtime {

class Crowding {
public:
  using Clock = std::chrono::steady_clock;

  bool crowdedAt(Clock::time_point time) const { return time < until_; }

  /// `alone` is how long one thread would have taken.
  void teamRan(Clock::time_point start, Clock::time_point end, Clock::duration alone) {
    credit_ = std::min(credit_ + alone - (end - start), mostCredit);
    if (credit_ == mostCredit) pause_ = firstPause;
    if (credit_ >= -toleratedLoss) return;
    until_ = end + pause_;
    pause_ = std::min(2 * pause_, longestPause);
    credit_ = {};
  }

private:
  /// Recent gains excuse the odd stall, and waking the threads is not one.
  static constexpr Clock::duration mostCredit = std::chrono::milliseconds(20);
  static constexpr Clock::duration toleratedLoss = std::chrono::milliseconds(2);
  static constexpr Clock::duration firstPause = std::chrono::milliseconds(100);
  static constexpr Clock::duration longestPause = std::chrono::milliseconds(1600);

  Clock::duration credit_{};
  Clock::duration pause_ = firstPause;
  Clock::time_point until_;
};

} // namespace f90cuda::runtime
