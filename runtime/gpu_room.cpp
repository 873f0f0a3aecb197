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
  // Allocating small arrays again would take longer than copying them does.
  constexpr std::size_t keptShare = 256;
  runtime.tracker()->pool().trim(runtime.gpu()->capacity() / keptShare);
}

} // namespace f90cuda::runtime
