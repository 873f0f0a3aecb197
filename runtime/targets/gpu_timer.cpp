#include "targets/gpu_timer.h"

namespace f90cuda::runtime {

cuda::Event GpuTimer::mark() {
  cuda::Event event = nullptr;
  if (freeEvents_.empty()) {
    queue_.check(queue_.driver.eventCreate(&event, 0), "timing");
  } else {
    event = freeEvents_.back();
    freeEvents_.pop_back();
  }
  queue_.check(queue_.driver.eventRecord(event, cuda::defaultStream), "timing");
  return event;
}

void GpuTimer::stop(cuda::Event start, double &total, int weight) {
  constexpr std::size_t batch = 64;
  pending_.push_back({start, mark(), &total, weight});
  if (pending_.size() % batch == 0) collect();
}

void GpuTimer::collect() {
  for (; !pending_.empty(); pending_.pop_front()) {
    const EventPair &pair = pending_.front();
    const cuda::Result state = queue_.driver.eventQuery(pair.end);
    if (state == cuda::notReady) return;
    queue_.check(state, "timing");
    float milliseconds = 0;
    queue_.check(queue_.driver.eventElapsedTime(&milliseconds, pair.start, pair.end), "timing");
    *pair.total += pair.weight * static_cast<double>(milliseconds) / 1e3;
    freeEvents_.insert(freeEvents_.end(), {pair.start, pair.end});
  }
}

} // namespace f90cuda::runtime
