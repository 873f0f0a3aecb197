// Shares the GPU's memory between the program's arrays, the driver, and the program's own CUDA code. All of
// these need the lock.
#pragma once

#include "memory/tracker.h"
#include "targets/gpu.h"

namespace f90cuda::runtime {

/// Gives the driver the pool's cached blocks, or else the memory of one array. False if all is in use.
bool makeRoom(Tracker &tracker);
bool makeRoomForKernels(GpuTarget &gpu, Tracker &tracker);
GpuTarget::Loading loadWithEviction(GpuTarget &gpu, Tracker &tracker, Module &module, std::string &problem);

/// Repeats an action in the middle of a region, which is false for want of memory. Stops the program if
/// nothing is left to evict.
template <class Action> void retryWithEviction(GpuTarget &gpu, Tracker &tracker, const Action &action) {
  while (!action())
    if (!makeRoom(tracker)) gpu.queue().check(cuda::outOfMemory, "starting a kernel");
}

/// For when no array is on the GPU, as in any call of foreign code, which may want the memory.
void releaseIdleMemory(const GpuTarget &gpu, Tracker &tracker);

} // namespace f90cuda::runtime
