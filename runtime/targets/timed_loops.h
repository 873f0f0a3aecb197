// Runs the loops of one brief execution in the way that its region's TeamTrial wants, and times them for it.
#pragma once

#include "targets/team_trial.h"
#include "targets/threads.h"

namespace f90cuda::runtime {

class TimedLoops {
public:
  void run(const TeamTrial &trial, const Box &box, int threads, Execution::Task task, void *context) {
    if (!trial.usesTeam()) {
      const auto start = std::chrono::steady_clock::now();
      runAlone(box, threads, task, context);
      times_.elapsed += std::chrono::steady_clock::now() - start;
    } else if (const std::optional<TeamTimes> times = runUnlessOversubscribed(box, threads, task, context)) {
      times_.elapsed += times->elapsed;
      times_.busy += times->busy;
    } else {
      timedAll_ = false;
    }
  }

  /// Whether some loop has run, and each was timed.
  bool hasResult() const { return timedAll_ && times_.elapsed.count() > 0; }
  TeamTrial::Run result(double expectedSeconds) const {
    return {times_.elapsed.count(), times_.busy.count(), expectedSeconds};
  }

private:
  TeamTimes times_;
  bool timedAll_ = true;
};

} // namespace f90cuda::runtime
