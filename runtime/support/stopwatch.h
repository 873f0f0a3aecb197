// Divides the time of the program's initial thread among what it does, for the profile.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace f90cuda::runtime {

enum class Activity : std::uint8_t { Host, Threads, Simulating, Launching, Copying, Waiting, Starting };
constexpr std::array activityNames{"host", "threads", "sim", "launching", "copying", "waiting", "starting"};
using ActivityTimes = std::array<double, activityNames.size()>;

class Stopwatch {
public:
  static void restart(bool runs);
  /// Returns the activity before. It does nothing on other threads.
  static Activity switchTo(Activity next) { return runs_ ? switchWhileRunning(next) : next; }
  /// A signal's handler may ask.
  static Activity current() { return current_.load(std::memory_order_relaxed); }
  static ActivityTimes totals();

private:
  static Activity switchWhileRunning(Activity next);

  static constinit inline bool runs_ = false;
  static constinit inline std::atomic<Activity> current_ = Activity::Host;
  static constinit inline std::chrono::steady_clock::time_point since_;
  /// Whole numbers, whose sums cannot raise the program's floating-point flags.
  static constinit inline std::array<std::chrono::steady_clock::duration, activityNames.size()> totals_{};
};

class Doing {
public:
  explicit Doing(Activity activity) : before_(Stopwatch::switchTo(activity)) {}
  ~Doing() { Stopwatch::switchTo(before_); }
  Doing(const Doing &) = delete;
  Doing &operator=(const Doing &) = delete;

private:
  Activity before_;
};

} // namespace f90cuda::runtime
