#include "targets/gpu.h"

#include "support/messages.h"
#include "support/quiet_arithmetic.h"

namespace f90cuda::runtime {

std::unique_ptr<GpuTarget> GpuTarget::start(int localRank, std::string &problem) {
  const QuietArithmetic quiet;
  auto gpu = std::make_unique<GpuTarget>();
  if (!gpu->queue_.driver.load(problem)) return nullptr;
  const cuda::Result result = gpu->open(localRank);
  if (result == cuda::success) return gpu;
  problem = gpu->driver_.describe(result);
  return nullptr;
}

cuda::Result GpuTarget::open(int localRank) {
  int count = 0;
  int device = 0;
  if (const cuda::Result error = driver_.init(0)) return error;
  if (const cuda::Result error = driver_.deviceGetCount(&count)) return error;
  if (const cuda::Result error = driver_.deviceGet(&device, localRank % std::max(count, 1))) return error;
  if (const cuda::Result error = describe(device)) return error;
  if (const cuda::Result error = driver_.primaryCtxRetain(&queue_.context, device)) return error;
  if (const cuda::Result error = driver_.ctxSetCurrent(queue_.context)) return error;
  if (const cuda::Result error = allocateWorkspace()) return error;
  return staging_.start();
}

cuda::Result GpuTarget::describe(int device) {
  char name[256] = "";
  std::size_t memory = 0;
  if (const cuda::Result error = driver_.deviceGetName(name, sizeof name, device)) return error;
  if (const cuda::Result error = driver_.deviceTotalMem(&memory, device)) return error;
  const auto attribute = [&](int which) {
    int value = 0;
    return driver_.deviceGetAttribute(&value, which, device) == cuda::success ? value : 0;
  };
  name_ = name;
  properties_ = {.multiprocessors = attribute(cuda::multiprocessorCountAttribute),
                 .clock = 1e3 * attribute(cuda::clockRateAttribute),
                 .singleToDoubleRatio = attribute(cuda::singleToDoubleRatioAttribute),
                 .memoryClock = 1e3 * attribute(cuda::memoryClockRateAttribute),
                 .memoryBusBits = attribute(cuda::memoryBusWidthAttribute),
                 .memory = static_cast<double>(memory),
                 .capability = 10 * attribute(cuda::capabilityMajorAttribute) +
                               attribute(cuda::capabilityMinorAttribute),
                 .sharedBytes = attribute(cuda::sharedBytesAttribute)};
  return cuda::success;
}

cuda::Result GpuTarget::allocateWorkspace() {
  constexpr std::size_t arrivalBytes = 4096;
  if (const cuda::Result error =
          driver_.memAlloc(&workspace_.partials, Workspace::partialBytes + arrivalBytes))
    return error;
  workspace_.arrivals =
      static_cast<unsigned *>(pointerTo(addressOf(workspace_.partials) + Workspace::partialBytes));
  if (const cuda::Result error =
          driver_.memsetD8Async(workspace_.arrivals, 0, arrivalBytes, cuda::defaultStream))
    return error;
  // With unified addressing, kernels reach pinned memory at its host address.
  return driver_.memHostAlloc(&workspace_.result, Workspace::resultBytes, cuda::hostAllocDeviceMap);
}

void *GpuTarget::allocate(std::size_t bytes) {
  void *block = nullptr;
  const cuda::Result result = driver_.memAlloc(&block, bytes);
  if (result == cuda::outOfMemory) return nullptr;
  queue_.check(result, "allocating GPU memory");
  return block;
}

void GpuTarget::release(void *block, std::size_t /*bytes*/) {
  queue_.wait();
  queue_.check(driver_.memFree(block), "freeing GPU memory");
}

void GpuTarget::upload(void *to, const void *from, std::size_t bytes) { staging_.upload(to, from, bytes); }

void GpuTarget::download(void *to, const void *from, std::size_t bytes) {
  queue_.bind();
  staging_.download(to, from, bytes);
}

void GpuTarget::copy(void *to, const void *from, std::size_t bytes) {
  queue_.markBusy();
  queue_.check(driver_.memcpyDtoDAsync(to, from, bytes, cuda::defaultStream), "copying on the GPU");
}

void GpuTarget::zero(void *to, std::size_t bytes) {
  queue_.markBusy();
  queue_.check(driver_.memsetD8Async(to, 0, bytes, cuda::defaultStream), "clearing GPU memory");
}

bool GpuTarget::load(Module &module, std::string &problem) {
  if (module.handle) return true;
  const QuietArithmetic quiet;
  queue_.bind();
  queue_.wait(); // or an earlier kernel's failure would look like this module's
  cuda::LoadedModule handle = nullptr;
  const cuda::Result result = driver_.moduleLoadData(&handle, module.image);
  if (result == cuda::success)
    module.handle = handle;
  else
    problem = driver_.describe(result);
  return result == cuda::success;
}

GpuTarget::LoadedKernel &GpuTarget::loaded(Kernel &kernel, unsigned sharedBytes) {
  if (!kernel.handle) {
    if (std::string problem; !load(*kernel.module, problem))
      fatal("cannot load the kernel '%s': %s", kernel.name, problem.c_str());
    LoadedKernel &entry = kernels_.emplace_back();
    const auto module = static_cast<cuda::LoadedModule>(kernel.module->handle);
    queue_.check(driver_.moduleGetFunction(&entry.function, module, kernel.name), "loading a kernel");
    kernel.handle = &entry;
  }
  LoadedKernel &entry = *static_cast<LoadedKernel *>(kernel.handle);
  if (sharedBytes > entry.sharedBytesAllowed) {
    queue_.check(driver_.funcSetAttribute(entry.function, cuda::maxDynamicSharedBytesAttribute,
                                          static_cast<int>(sharedBytes)),
                 "asking for shared memory");
    entry.sharedBytesAllowed = sharedBytes;
  }
  return entry;
}

void GpuTarget::launch(Kernel &kernel, const LaunchShape &shape, void **arguments) {
  const auto &[grid, block, sharedBytes] = shape;
  if (grid[0] == 0 || grid[1] == 0 || grid[2] == 0) return;
  const cuda::Function function = loaded(kernel, sharedBytes).function;
  queue_.markBusy();
  queue_.check(driver_.launchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                    sharedBytes, cuda::defaultStream, arguments, nullptr),
               "launching a kernel");
}

int GpuTarget::residentBlocks(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes) {
  LoadedKernel &entry = loaded(kernel, sharedBytes);
  if (entry.blockThreads != blockThreads || entry.sharedBytes != sharedBytes) {
    int each = 0;
    queue_.check(driver_.maxActiveBlocks(&each, entry.function, static_cast<int>(blockThreads), sharedBytes),
                 "sizing a launch");
    entry.blockThreads = blockThreads;
    entry.sharedBytes = sharedBytes;
    entry.residentBlocks = std::max(1, each * properties_.multiprocessors);
  }
  return entry.residentBlocks;
}

bool GpuTarget::isUsable() {
  return !queue_.failed() && driver_.ctxSetCurrent(queue_.context) != cuda::deinitialized;
}

void GpuTarget::finish() {
  queue_.markBusy();
  queue_.wait();
  timer_.collect();
}

} // namespace f90cuda::runtime
