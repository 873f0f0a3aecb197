// Times one execution for the profile.
#pragma once

#include "targets/gpu_timer.h"

#include <chrono>

namespace f90cuda::runtime {

/// On the GPU it uses events, and the time is added once the GPU has got that far.
class RunTimer {
public:
  /// The time will be added to `total`. `gpu` is null at any other place. A weight of 0 times nothing.
  void start(double &total, GpuTimer *gpu, int weight = 1);
  /// For brief work on a GPU that has been done so often before: how many runs this one stands for.
  static int sampledWeight(std::uint64_t earlierRuns);
  void stop();
  bool isRunning() const { return total_ != nullptr; }
  bool usesEvents() const { return gpu_ != nullptr; }

  /// Leaves the time of `action` out of that on the GPU.
  template <class Action> auto excluding(const Action &action) {
    gpu_->stop(event_, *total_, weight_);
    const auto result = action();
    event_ = gpu_->mark();
    return result;
  }

private:
  double *total_ = nullptr;
  GpuTimer *gpu_ = nullptr;
  int weight_ = 1;
  cuda::Event event_ = nullptr;
  std::chrono::steady_clock::time_point start_;
};

} // namespace f90cuda::runtime
