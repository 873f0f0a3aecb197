// Starts batches of launches. One whose kernels have often come in that order is timed as a graph and as
// single launches, and then takes the faster way. Both give the same bits.
#pragma once

#include "targets/gpu_graph.h"

#include <cmath>
#include <map>

namespace f90cuda::runtime {

class RepeatedBatches {
public:
  /// `gpu` is null for sim.
  explicit RepeatedBatches(GpuTarget *gpu) : gpu_(gpu) {}

  /// On sim it starts nothing, and takes a graph to be faster. Returns how many launches that makes.
  std::size_t start(LaunchBatch &batch);

private:
  struct History {
    int starts = 0;
    std::unique_ptr<GpuGraph> graph;
    double leastSecondsAsGraph = HUGE_VAL;
    double leastSecondsSingly = HUGE_VAL;
  };

  /// Null if it is not worth keeping.
  History *historyOf(const LaunchBatch &batch);
  /// Returns whether it went as a graph.
  bool launch(LaunchBatch &batch, History *asGraph);
  bool launchOnTrial(LaunchBatch &batch, History &history, int trial);

  GpuTarget *gpu_;
  std::map<std::vector<const Kernel *>, History> histories_;
  std::vector<const Kernel *> key_;
};

} // namespace f90cuda::runtime
