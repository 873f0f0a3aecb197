// What an Execution holds. Its methods are in these files:
//   execution.cpp           its course: admission, the choice of a place, preparation, commit and end
//   execution_memory.cpp    the launcher's own memory and copies
//   execution_launches.cpp  starting loops on threads and kernels on a device
//   execution_verify.cpp    checkpoints, and what F90CUDA_VERIFY does in place of a commit
//   execution_profile.cpp   what it adds to the profile
#pragma once

#include "entry/runtime.h"
#include "report/run_reasons.h"
#include "targets/run_timer.h"
#include "targets/timed_loops.h"

namespace f90cuda::inline v2 {

struct Execution::State {
  runtime::Runtime &runtime;
  Module &module;
  SiteState *site = nullptr; ///< Null on another thread, unless there is a profile to count it in.
  runtime::Transaction *transaction = nullptr; ///< From choose() on.
  Work work;
  int threads = 1;
  bool wasAsked = false; ///< On the controlling thread, and not skipped.
  bool possible = false;
  bool prepared = false;
  bool committed = false;
  bool isPostponed = false;
  bool boundContext = false;
  bool usesDeviceMemory = false;
  bool isProfiled = false; ///< From the preparation until its times are recorded.
  runtime::Activity activityBefore = runtime::Activity::Host;
  runtime::RunReasons reasons;
  runtime::RunTimer timer;
  runtime::TimedLoops timedLoops;

  /// Counts the execution as one that has run at `place`.
  void countRun(Place place) {
    committed = true;
    site->backOff.succeeded();
    ++site->record.runs[static_cast<int>(place)];
  }
  bool isFirstGpuRun() const { return site->record.runs[static_cast<int>(Place::Gpu)] == 0; }
  /// Under F90CUDA_VERIFY, every execution is undone. False if it could not be.
  bool checkpointForVerifier();

  void recordForecast() const;
  void beginProfiling(Place place);
  void startTimer(Place place);
  void recordTimes(Place place);
  void recordOutcome(Place place) const;
  void stopTimer(Place place) {
    if (std::exchange(isProfiled, false)) recordTimes(place);
  }
  /// Loading a kernel and allocating its memory happen once, and are no part of its time.
  template <class Action> auto settingUp(const Action &action) {
    return timer.usesEvents() && timer.isRunning() && isFirstGpuRun() ? timer.excluding(action) : action();
  }

  // These are for execution.cpp alone.
  inline const char *obstacle(bool controlling) const;
  inline runtime::Choice choose(Execution &execution);
  inline bool prepareData(Place place);
  inline void beginOnDevice(Place place, std::uint64_t uploadedBytes);
  inline void endTransaction(Place place);
};

inline Execution::State &Execution::state() { return *std::launder(reinterpret_cast<State *>(storage_)); }

inline const Execution::State &Execution::state() const {
  return *std::launder(reinterpret_cast<const State *>(storage_));
}

} // namespace f90cuda::inline v2
