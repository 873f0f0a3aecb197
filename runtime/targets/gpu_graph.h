// A batch of launches as a CUDA graph, which starts them all with one call.
#pragma once

#include "targets/gpu.h"
#include "targets/launch_batch.h"

namespace f90cuda::runtime {

/// The GPU's context must be current whenever one is made, launched or destroyed.
class GpuGraph {
public:
  /// The batch's kernels must be loaded.
  GpuGraph(GpuTarget &gpu, const LaunchBatch &batch);
  ~GpuGraph();
  GpuGraph(const GpuGraph &) = delete;
  GpuGraph &operator=(const GpuGraph &) = delete;

  /// For a batch of the same kernels. False if the driver has no graphs, or no memory; nothing has started
  /// then.
  bool launch(LaunchBatch &batch);

private:
  GpuTarget &gpu_;
  LaunchBatch current_; ///< What the nodes now hold.
  cuda::Graph graph_ = nullptr;
  cuda::RunnableGraph runnable_ = nullptr;
  std::vector<cuda::Node> nodes_;
};

} // namespace f90cuda::runtime
