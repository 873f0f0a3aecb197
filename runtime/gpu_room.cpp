#include "gpu_room.h"

namespace f90cuda::runtime {

bool makeRoom(Runtime &runtime) {
  Tracker &tracker = *runtime.tracker();
  if (tracker.pool().spareBytes() == 0 && !tracker.evictOne()) return false;
  tracker.pool().trim();
  return true;
}

bool makeRoomForKernels(Runtime &runtime) {
  while (!runtime.gpu()->hasRoomForKernels())
    if (!makeRoom(runtime)) return false;
  return true;
}

GpuTarget::Loading loadWithEviction(Runtime &runtime, Module &module, std::string &problem) {
  while (true) {
    const GpuTarget::Loading loading = runtime.gpu()->load(module, problem);
    if (loading != GpuTarget::Loading::NoMemory || !makeRoom(runtime)) return loading;
  }
}

void releaseIdleMemory(Runtime &runtime) {
  runtime.tracker()->pool().trim(runtime.gpu()->capacity() / threshold::capacityOverIdleBytes);
}

} // namespace f90cuda::runtime
