// Samples the stack of the program's initial thread while that runs host code.
#pragma once

#include "support/stack_trace.h"

#include <optional>

namespace f90cuda::runtime {

struct HostSample {
  Stack stack;
  double seconds = 0;
};

/// Its timer counts only the thread's time on a core, so it wakes no sleep and interrupts no wait for input.
/// It samples nothing if it is made on another thread, or the program has a use for its signal. One may
/// exist.
class HostSampler {
public:
  HostSampler();
  ~HostSampler();
  HostSampler(const HostSampler &) = delete;
  HostSampler &operator=(const HostSampler &) = delete;

  /// Ends the sampling.
  std::vector<HostSample> samples();

private:
  void stop();
  std::optional<int> timer_;
};

} // namespace f90cuda::runtime
