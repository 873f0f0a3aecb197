#include "report/run_timer.h"

#include <utility>

namespace f90cuda::runtime {

void RunTimer::start(double &total, GpuTimer *gpu) {
  total_ = &total;
  gpu_ = gpu;
  if (gpu)
    event_ = gpu->mark();
  else
    start_ = std::chrono::steady_clock::now();
}

void RunTimer::stop() {
  double &total = *std::exchange(total_, nullptr);
  if (gpu_)
    gpu_->stop(event_, total);
  else
    total += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

} // namespace f90cuda::runtime
