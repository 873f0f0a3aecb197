#include "device_memory.h"

#include "gpu_room.h"
#include "support/lock.h"

#include <bit>

namespace f90cuda {

using runtime::Runtime;

bool DeviceMemory::reserve(std::size_t bytes) {
  if (bytes <= bytes_) return true;
  return runtime::locked([&] {
    runtime::Target &device = *Runtime::instance().device();
    if (address_ != nullptr) device.release(address_, bytes_);
    bytes = std::bit_ceil(std::max(bytes, runtime::Target::alignment));
    address_ = device.allocate(bytes);
    bytes_ = address_ != nullptr ? bytes : 0;
    return address_ != nullptr;
  });
}

bool canRun(const Execution &execution, Module &module) {
  if (execution.place() != Place::Gpu || module.handle != nullptr) return true;
  if (module.image == nullptr) return false;
  return runtime::locked([&] {
    std::string problem;
    const auto loading = runtime::loadWithEviction(Runtime::instance(), module, problem);
    if (loading == runtime::GpuTarget::Loading::Impossible) module.image = nullptr; // Not worth another try.
    return loading == runtime::GpuTarget::Loading::Done;
  });
}

} // namespace f90cuda
