// Times regions on the GPU with events, so that the host need not wait for each.
#pragma once

#include "targets/gpu_queue.h"

#include <deque>

namespace f90cuda::runtime {

class GpuTimer {
public:
  explicit GpuTimer(GpuQueue &queue) : queue_(queue) {}

  /// An event at the present end of the stream.
  cuda::Event mark();
  /// The time from `start` to now is added to `total`, so many times, once the GPU has got that far.
  void stop(cuda::Event start, double &total, int weight);
  /// Adds up the intervals that have ended.
  void collect();

private:
  struct EventPair {
    cuda::Event start;
    cuda::Event end;
    double *total;
    int weight;
  };

  GpuQueue &queue_;
  std::deque<EventPair> pending_;
  std::vector<cuda::Event> freeEvents_;
};

} // namespace f90cuda::runtime
