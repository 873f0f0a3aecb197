// Timing a probe over its settings, and what a run of the tuner finds.
#pragma once

#include "cost/tuning.h"

#include <functional>
#include <iosfwd>
#include <vector>

namespace f90cuda::tune {

/// On the CPU there is one block, of all the threads.
struct Setting {
  int threads = 1;
  int blocks = 1;
  int work = 1; ///< Independent chains, or loads in flight, in each thread.
};

struct Sample {
  Setting setting;
  double rate = 0; ///< For one second.
};

struct Sweep {
  std::string device;
  std::string quantity;
  std::string unit; ///< Of a billionth of the rates.
  double peak = 0;  ///< Zero if it is not known.
  std::vector<Sample> samples;

  const Sample &best() const;
};

struct Findings {
  runtime::Tuning tuning;
  std::vector<Sweep> sweeps;
  double uploadBytes = 0;
  double downloadBytes = 0;
};

struct Effort {
  double period = 0.005;   ///< The least time of a batch of calls.
  double sweepSeconds = 3; ///< A sweep that has taken this long leaves out its other settings.
  int shrink = 1;          ///< What the size of each probe is divided by.
};

using Action = std::function<void()>;

double secondsOnce(const Action &action);

class Meter {
public:
  Meter(Effort effort, std::ostream &progress) : effort(effort), progress_(progress) {}

  /// The time of one call of `action`, in the best of three batches. `finish` waits for a batch to end.
  double seconds(const Action &action, const Action &finish = [] {}) const;
  /// Fills in the samples, and shows progress. The likeliest settings should come first.
  Sweep sweep(Sweep sweep, const std::vector<Setting> &settings,
              const std::function<double(Setting)> &rateAt) const;
  void announce(const std::string &text) const;

  const Effort effort;

private:
  std::ostream &progress_;
};

/// A rate means nothing if the probe computed the wrong thing. Throws std::runtime_error.
void checkMean(const std::string &probe, double mean, double expected);

} // namespace f90cuda::tune
