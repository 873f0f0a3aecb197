#include "device_memory.h"

#include "runtime.h"
#include "support/lock.h"
#include "targets/gpu.h"

#include <bit>

namespace f90cuda {

using runtime::Runtime;

bool DeviceMemory::reserve(std::size_t bytes) {
  if (bytes <= bytes_) return true;
  return runtime::locked([&] {
    runtime::Target &device = *Runtime::instance().device();
    if (runtime::GpuTarget *gpu = Runtime::instance().gpu()) gpu->queue().bind();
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
    if (std::string problem; Runtime::instance().gpu()->load(module, problem)) return true;
    module.image = nullptr; // Not worth another try.
    return false;
  });
}

} // namespace f90cuda
