#include "targets/gpu_graph.h"

namespace f90cuda::runtime {
namespace {

cuda::KernelNode nodeFor(const LaunchBatch::Launch &launch, void **arguments) {
  const auto &[grid, block, sharedBytes] = launch.shape;
  return {GpuTarget::functionOf(*launch.kernel),
          {grid[0], grid[1], grid[2]},
          {block[0], block[1], block[2]},
          sharedBytes,
          arguments};
}

} // namespace

GpuGraph::GpuGraph(GpuTarget &gpu, const LaunchBatch &batch) : gpu_(gpu), current_(batch) {
  const cuda::Driver &driver = gpu.queue().driver;
  if (!driver.hasGraphs || driver.graphCreate(&graph_, 0) != cuda::success) return;
  // The driver starts a straight line of nodes faster than one that branches.
  for (const LaunchBatch::Launch &launch : batch.launches()) {
    auto arguments = current_.argumentsOf(launch);
    const cuda::KernelNode content = nodeFor(launch, arguments.data());
    cuda::Node node = nullptr;
    if (driver.graphAddKernelNode(&node, graph_, nodes_.empty() ? nullptr : &nodes_.back(),
                                  nodes_.empty() ? 0 : 1, &content) != cuda::success)
      return;
    nodes_.push_back(node);
  }
  if (driver.graphInstantiate(&runnable_, graph_, 0) != cuda::success) runnable_ = nullptr;
}

GpuGraph::~GpuGraph() {
  if (!gpu_.isUsable()) return;
  const cuda::Driver &driver = gpu_.queue().driver;
  if (runnable_) driver.graphExecDestroy(runnable_);
  if (graph_) driver.graphDestroy(graph_);
}

bool GpuGraph::launch(LaunchBatch &batch) {
  if (!runnable_) return false;
  bool hasChanged = false;
  for (std::size_t position = 0; position < nodes_.size(); ++position) {
    if (batch.agreesAt(position, current_)) continue;
    auto arguments = batch.argumentsOf(batch.launches()[position]);
    const cuda::KernelNode content = nodeFor(batch.launches()[position], arguments.data());
    if (gpu_.queue().driver.graphSetKernelNode(runnable_, nodes_[position], &content) != cuda::success)
      return false;
    hasChanged = true;
  }
  if (hasChanged) current_ = batch;
  return gpu_.tryLaunch(runnable_);
}

} // namespace f90cuda::runtime
