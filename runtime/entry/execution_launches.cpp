// Starts an execution's loops on threads, and its kernels on a device.
#include "entry/execution_state.h"
#include "memory/gpu_eviction.h"
#include "support/lock.h"

namespace f90cuda::inline v2 {

using namespace runtime;

int Execution::threads() const { return state().threads; }

bool Execution::copiesBins(std::size_t bytes, Index leastAdditions) const {
  const double additions = std::max(state().work.scatteredSums, static_cast<double>(leastAdditions));
  return prefersCopiesOfBins(static_cast<double>(bytes), additions, threads());
}

void Execution::parallel(const Box &box, Task task, void *context) {
  State &self = state();
  if (self.runtime.settings().mode != TargetMode::Auto || threads() == 1 ||
      originalSeconds(self.runtime.machine(), self.work) >= threshold::briefLoop)
    return runInParallel(box, threads(), task, context);
  self.timedLoops.run(self.site->teamTrial, box, threads(), task, context);
}

bool Execution::canRun(Module &module) {
  if (place_ != Place::Gpu || module.handle) return true;
  if (!module.image) return false;
  return locked([&] {
    Runtime &runtime = state().runtime;
    std::string problem;
    const GpuTarget::Loading loading = loadWithEviction(*runtime.gpu(), *runtime.tracker(), module, problem);
    if (loading == GpuTarget::Loading::Impossible) module.image = nullptr; // Not worth another try.
    return loading == GpuTarget::Loading::Done;
  });
}

bool Execution::hold(Kernel &kernel, const MapBody &body, const Grid &grid) {
  State &self = state();
  if (!self.work.mayBeHeld) return false;
  return locked([&] {
    LaunchMerger &merger = *self.runtime.device();
    const bool mayHold = self.runtime.settings().mergesLaunches;
    // Nothing can be evicted while the held launches start, so their kernels are loaded now.
    if (mayHold && place_ == Place::Gpu)
      for (Kernel *each : {&kernel, kernel.merged})
        if (each && !each->handle) residentBlocks(*each, threadsPerBlock);
    const bool isHeld = mayHold && merger.hold(kernel, body, grid, self.transaction->footprints());
    if (!isHeld) merger.flush();
    if (isHeld)
      ++self.site->record.heldRuns;
    else if (self.isProfiled)
      self.startTimer(place_);
    return isHeld;
  });
}

void Execution::countSimulatedLaunch() {
  locked([&] { state().runtime.device()->countSimulatedLaunch(); });
}

void Execution::launch(Kernel &kernel, const LaunchShape &shape, void **arguments) {
  // Asking about a kernel loads it.
  if (!kernel.handle)
    residentBlocks(kernel, shape.block[0] * shape.block[1] * shape.block[2], shape.sharedBytes);
  locked([&] {
    Runtime &runtime = state().runtime;
    retryWithEviction(*runtime.gpu(), *runtime.tracker(),
                      [&] { return runtime.gpu()->tryLaunch(kernel, shape, arguments); });
  });
}

int Execution::residentBlocks(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes) {
  return locked([&] {
    return state().settingUp([&] {
      Runtime &runtime = state().runtime;
      retryWithEviction(*runtime.gpu(), *runtime.tracker(),
                        [&] { return runtime.gpu()->load(kernel, blockThreads, sharedBytes); });
      return GpuTarget::residentBlocks(kernel);
    });
  });
}

int Execution::multiprocessors() const { return state().runtime.gpu()->properties().multiprocessors; }

std::size_t Execution::spareBytes() const {
  return locked([&] {
    const std::size_t capacity = state().runtime.gpu()->capacity();
    return capacity - std::min(capacity, state().runtime.tracker()->mirroredBytes());
  });
}

int Execution::sharedBytesOfMultiprocessor() const { return state().runtime.gpu()->properties().sharedBytes; }

const Workspace &Execution::workspace() {
  return *state().settingUp([&] { return &state().runtime.gpu()->workspace(); });
}

void Execution::wait() {
  if (place_ != Place::Gpu) return;
  locked([&] {
    state().site->history.awaitsGpu = true;
    state().runtime.wait();
  });
}

void Execution::mark() {
  if (place_ == Place::Gpu) locked([&] { state().runtime.gpu()->queue().mark(); });
}

void Execution::waitForMark() {
  if (place_ != Place::Gpu) return;
  const Doing waiting(Activity::Waiting);
  locked([&] {
    state().site->history.awaitsGpu = true;
    state().runtime.gpu()->queue().waitForMark();
  });
}

} // namespace f90cuda::inline v2
