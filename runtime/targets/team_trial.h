// Finds out whether a region's parts run sooner on the team or on one thread.
//
// Threads can slow each other down in ways that no estimate foresees, as when they all update a few elements.
// Like Oversubscription, this uses a clock, and decides who runs the parts but never what they are.
#pragma once

#include "support/thresholds.h"

namespace f90cuda::runtime {

class TeamTrial {
public:
  /// For the next execution.
  bool usesTeam() const { return teamWins_ != isTrial_; }

  struct Run {
    double seconds;
    double busySeconds;     ///< Of all threads together.
    double expectedSeconds; ///< For the original code, which makes runs of different sizes comparable.
  };

  void ran(const Run &run) {
    double &pace = usesTeam() ? teamPace_ : alonePace_;
    const double latest = run.seconds / run.expectedSeconds;
    // An interrupted run must not count for much.
    pace = isTrial_ || pace == 0 ? latest : (3 * pace + std::min(latest, 2 * pace)) / 4;
    if (isTrial_) {
      teamWins_ = teamPace_ < alonePace_;
      isTrial_ = false;
      credit_ = 0;
      return;
    }
    const bool showsNoGain = alonePace_ == 0 && teamPace_ > threshold::conservativeShare;
    credit_ += run.seconds * (showsNoGain ? threshold::trialShareIfNoGain : threshold::trialShare);
    isTrial_ = credit_ >= (teamWins_ ? run.busySeconds : teamPace_ * run.expectedSeconds);
  }

private:
  bool teamWins_ = true;
  bool isTrial_ = false;
  double teamPace_ = 0; ///< Seconds taken for each second expected. Zero until it is known.
  double alonePace_ = 0;
  double credit_ = 0;
};

} // namespace f90cuda::runtime
