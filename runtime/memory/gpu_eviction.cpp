#include "memory/gpu_eviction.h"

namespace f90cuda::runtime {

bool makeRoom(Tracker &tracker) {
  if (tracker.pool().cachedBytes() == 0 && !tracker.evictOne()) return false;
  tracker.pool().trim();
  return true;
}

bool makeRoomForKernels(GpuTarget &gpu, Tracker &tracker) {
  while (!gpu.hasRoomForKernels())
    if (!makeRoom(tracker)) return false;
  return true;
}

GpuTarget::Loading loadWithEviction(GpuTarget &gpu, Tracker &tracker, Module &module, std::string &problem) {
  while (true) {
    const GpuTarget::Loading loading = gpu.load(module, problem);
    if (loading != GpuTarget::Loading::NoMemory || !makeRoom(tracker)) return loading;
  }
}

void releaseIdleMemory(const GpuTarget &gpu, Tracker &tracker) {
  tracker.pool().trim(gpu.capacity() / threshold::capacityOverIdleBytes);
}

} // namespace f90cuda::runtime
