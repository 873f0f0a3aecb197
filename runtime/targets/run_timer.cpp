#include "targets/run_timer.h"

#include "support/thresholds.h"

#include <utility>

namespace f90cuda::runtime {

int RunTimer::sampledWeight(std::uint64_t earlierRuns) {
  if (earlierRuns < threshold::fullyTimedRuns) return 1;
  // At random, since a region's sizes often come in a cycle.
  constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  return earlierRuns * goldenRatio < UINT64_MAX / threshold::runsForOneTimed ? threshold::runsForOneTimed : 0;
}

void RunTimer::start(double &total, GpuTimer *gpu, int weight) {
  if (weight == 0) return;
  weight_ = weight;
  total_ = &total;
  gpu_ = gpu;
  if (gpu)
    event_ = gpu->mark();
  else
    start_ = std::chrono::steady_clock::now();
}

void RunTimer::stop() {
  if (!isRunning()) return;
  double &total = *std::exchange(total_, nullptr);
  if (gpu_)
    gpu_->stop(event_, total, weight_);
  else
    total += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

} // namespace f90cuda::runtime
