// Shares the GPU's memory between the program's arrays, the driver, and the program's own CUDA code. All of
// these need the lock.
#pragma once

#include "runtime.h"
#include "targets/gpu.h"

namespace f90cuda::runtime {

/// Gives the driver the pool's spare memory, or else that of one array. False if all is in use.
bool makeRoom(Runtime &runtime);
bool makeRoomForKernels(Runtime &runtime);
GpuTarget::Loading loadWithEviction(Runtime &runtime, Module &module, std::string &problem);

/// For a step in the middle of a region, which is false for want of memory.
template <class Step> void insistOnMemory(Runtime &runtime, const Step &step) {
  while (!step())
    if (!makeRoom(runtime)) runtime.gpu()->queue().check(cuda::outOfMemory, "starting a kernel");
}

/// For when no array is on the GPU, as in any call of foreign code, which may want the memory.
void releaseIdleMemory(Runtime &runtime);

} // namespace f90cuda::runtime
