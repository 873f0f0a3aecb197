#include "targets/gpu_timer.h"

namespace f90cuda::runtime {

cuda::Event GpuTimer::mark() {
  cuda::Event event = nullptr;
  if (spare_.empty()) {
    queue_.check(queue_.driver.eventCreate(&event, 0), "timing");
  } else {
    event = spare_.back();
    spare_.pop_back();
  }
  queue_.check(queue_.driver.eventRecord(event, cuda::defaultStream), "timing");
  return event;
}

void GpuTimer::stop(cuda::Event start, double &total) {
  constexpr std::size_t batch = 64;
  pending_.push_back({start, mark(), &total});
  if (pending_.size() % batch == 0) collect();
}

void GpuTimer::collect() {
  for (; !pending_.empty(); pending_.pop_front()) {
    const Interval &interval = pending_.front();
    const cuda::Result state = queue_.driver.eventQuery(interval.end);
    if (state == cuda::notReady) return;
    queue_.check(state, "timing");
    float milliseconds = 0;
    queue_.check(queue_.driver.eventElapsedTime(&milliseconds, interval.start, interval.end), "timing");
    *interval.total += milliseconds / 1e3;
    spare_.insert(spare_.end(), {interval.start, interval.end});
  }
}

} // namespace f90cuda::runtime
