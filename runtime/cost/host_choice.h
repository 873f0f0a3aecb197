// Chooses between the original code and some number of threads.
#pragma once

#include "cost/time_model.h"

#include <vector>

namespace f90cuda::runtime {

struct HostPlan {
  Place place = Place::Original;
  int threads = 1;
  double seconds = 0;
};

class HostChoice {
public:
  HostPlan choose(const MachineProfile &machine, const Work &work, Footprints footprints, int threadLimit);
  /// Whether loops that are usually too small for a launcher may now gain from threads.
  bool hasSmallLoopBudget() const { return smallLoopBudget_ > 0; }

private:
  int usefulThreads(const MachineProfile &machine, const Work &work, Footprints footprints, int limit);
  int affordableThreads(const MachineProfile &machine, const Work &work, int wanted);
  bool writesSpreadData(Footprints footprints) const;

  /// A large loop leaves what it wrote in the caches of many cores. Small loops over the same data, such as a
  /// stencil's boundaries, then take threads too, while a share of its gain covers them.
  std::vector<Span> spreadData_;
  double smallLoopBudget_ = 0;
  int threadsCreated_ = 1;
  double lostWithoutThreads_ = 0;
};

} // namespace f90cuda::runtime
