#include "targets/gpu.h"

#include "support/floating_point_guard.h"
#include "support/messages.h"

namespace f90cuda::runtime {

std::unique_ptr<GpuTarget> GpuTarget::start(int localRank, std::string &problem,
                                            const std::atomic<bool> *isAbandoned) {
  const FloatingPointGuard guard;
  cuda::Driver driver = {};
  if (!driver.load(problem)) return nullptr;
  int count = 0;
  cuda::Result result = driver.init(0);
  if (result == cuda::success) result = driver.deviceGetCount(&count);
  // A GPU may be full, or in another process's exclusive use.
  for (int tried = 0; tried < count && !(isAbandoned && *isAbandoned); ++tried) {
    auto gpu = std::make_unique<GpuTarget>();
    gpu->queue_.driver = driver;
    result = gpu->open((localRank + tried) % count);
    if (result == cuda::success) return gpu;
  }
  problem = result == cuda::success ? "the driver lists none" : driver.describe(result);
  return nullptr;
}

cuda::Result GpuTarget::open(int ordinal) {
  if (const cuda::Result error = driver_.deviceGet(&device_, ordinal)) return error;
  if (const cuda::Result error = describe(device_)) return error;
  if (const cuda::Result error = driver_.primaryCtxRetain(&queue_.context, device_)) return error;
  cuda::Result result = driver_.ctxPushCurrent(queue_.context);
  if (result == cuda::success) {
    result = allocateWorkspace();
    if (result == cuda::success) result = staging_.start();
    if (result == cuda::success) workspaceId_ = idOfWorkspace();
    queue_.unbind();
  }
  if (result != cuda::success) driver_.primaryCtxRelease(device_);
  return result;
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

/// The driver gives no two allocations of a process the same number. Zero if it knows of none at the address.
unsigned long long GpuTarget::idOfWorkspace() const {
  unsigned long long id = 0;
  const auto ask = driver_.pointerGetAttribute;
  const cuda::Result result = ask ? ask(&id, cuda::bufferIdAttribute, workspace_.partials) : cuda::success;
  // A failed kernel is no reset, and is reported at the next wait.
  if (result >= cuda::firstKernelFailure && result != cuda::contextDestroyed) return workspaceId_;
  return result == cuda::success ? id : 0;
}

std::size_t GpuTarget::freeBytes() {
  const CurrentContext current(queue_);
  std::size_t free = 0;
  std::size_t total = 0;
  queue_.check(driver_.memGetInfo(&free, &total), "asking for the GPU's free memory");
  return free;
}

std::size_t GpuTarget::headroom() const {
  return std::max(threshold::leastHeadroom, capacity() / threshold::capacityOverHeadroom);
}

bool GpuTarget::hasRoomForKernels() { return freeBytes() >= headroom() / 2; }

bool GpuTarget::succeeds(cuda::Result result, const char *action) {
  if (result != cuda::outOfMemory) queue_.check(result, action);
  return result == cuda::success;
}

void *GpuTarget::allocate(std::size_t bytes) {
  const CurrentContext current(queue_);
  void *block = nullptr;
  const bool fits = bytes + headroom() <= freeBytes();
  return fits && succeeds(driver_.memAlloc(&block, bytes), "allocating GPU memory") ? block : nullptr;
}

void GpuTarget::release(void *block, std::size_t /*bytes*/) {
  // After a reset, the address may be that of one of the program's own allocations.
  if (!isUsable()) return;
  const CurrentContext current(queue_);
  queue_.wait();
  queue_.check(driver_.memFree(block), "freeing GPU memory");
}

void GpuTarget::upload(void *to, const void *from, std::size_t bytes) {
  const CurrentContext current(queue_);
  staging_.upload(to, from, bytes);
}

void GpuTarget::download(void *to, const void *from, std::size_t bytes) {
  const CurrentContext current(queue_);
  staging_.download(to, from, bytes);
}

void GpuTarget::copy(void *to, const void *from, std::size_t bytes) {
  const CurrentContext current(queue_);
  queue_.markBusy();
  queue_.check(driver_.memcpyDtoDAsync(to, from, bytes, cuda::defaultStream), "copying on the GPU");
}

void GpuTarget::zero(void *to, std::size_t bytes) {
  const CurrentContext current(queue_);
  queue_.markBusy();
  queue_.check(driver_.memsetD8Async(to, 0, bytes, cuda::defaultStream), "clearing GPU memory");
}

GpuTarget::Loading GpuTarget::load(Module &module, std::string &problem) {
  if (module.handle) return Loading::Done;
  const FloatingPointGuard guard;
  const CurrentContext current(queue_);
  queue_.wait(); // or an earlier kernel's failure would look like this module's
  cuda::LoadedModule handle = nullptr;
  const cuda::Result result = driver_.moduleLoadData(&handle, module.image);
  if (result == cuda::success) {
    module.handle = handle;
    return Loading::Done;
  }
  problem = driver_.describe(result);
  return result == cuda::outOfMemory ? Loading::NoMemory : Loading::Impossible;
}

bool GpuTarget::load(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes) {
  auto *entry = static_cast<LoadedKernel *>(kernel.handle);
  if (entry && entry->blockThreads == blockThreads && entry->sharedBytes == sharedBytes) return true;
  const CurrentContext current(queue_);
  if (!entry) {
    std::string problem;
    const Loading loading = load(*kernel.module, problem);
    if (loading == Loading::Impossible)
      fatal("cannot load the kernel '%s': %s", kernel.name, problem.c_str());
    const auto module = static_cast<cuda::LoadedModule>(kernel.module->handle);
    cuda::Function function = nullptr;
    if (loading == Loading::NoMemory ||
        !succeeds(driver_.moduleGetFunction(&function, module, kernel.name), "loading a kernel"))
      return false;
    kernel.handle = entry = &kernels_.emplace_back(LoadedKernel{function});
  }
  if (sharedBytes > entry->sharedBytesAllowed) {
    if (!succeeds(driver_.funcSetAttribute(entry->function, cuda::maxDynamicSharedBytesAttribute,
                                           static_cast<int>(sharedBytes)),
                  "asking for shared memory"))
      return false;
    entry->sharedBytesAllowed = sharedBytes;
  }
  int each = 0;
  if (!succeeds(driver_.maxActiveBlocks(&each, entry->function, static_cast<int>(blockThreads), sharedBytes),
                "sizing a launch"))
    return false;
  entry->blockThreads = blockThreads;
  entry->sharedBytes = sharedBytes;
  entry->residentBlocks = std::max(1, each * properties_.multiprocessors);
  return true;
}

int GpuTarget::residentBlocks(const Kernel &kernel) {
  return static_cast<const LoadedKernel *>(kernel.handle)->residentBlocks;
}

bool GpuTarget::tryLaunch(Kernel &kernel, const LaunchShape &shape, void **arguments) {
  const auto &[grid, block, sharedBytes] = shape;
  if (grid[0] == 0 || grid[1] == 0 || grid[2] == 0) return true;
  const CurrentContext current(queue_);
  const auto entry = [&] { return static_cast<const LoadedKernel *>(kernel.handle); };
  if ((!entry() || sharedBytes > entry()->sharedBytesAllowed) &&
      !load(kernel, block[0] * block[1] * block[2], sharedBytes))
    return false;
  queue_.markBusy();
  const bool started =
      succeeds(driver_.launchKernel(entry()->function, grid[0], grid[1], grid[2], block[0], block[1],
                                    block[2], sharedBytes, cuda::defaultStream, arguments, nullptr),
               "launching a kernel");
  if (started) ++launches_;
  return started;
}

void GpuTarget::launch(Kernel &kernel, const LaunchShape &shape, void **arguments) {
  if (!tryLaunch(kernel, shape, arguments)) queue_.check(cuda::outOfMemory, "launching a kernel");
}

bool GpuTarget::tryLaunch(cuda::RunnableGraph graph) {
  queue_.markBusy();
  const bool started = succeeds(driver_.graphLaunch(graph, cuda::defaultStream), "launching kernels");
  if (started) ++launches_;
  return started;
}

cuda::Function GpuTarget::functionOf(const Kernel &kernel) {
  return static_cast<const LoadedKernel *>(kernel.handle)->function;
}

bool GpuTarget::isUsable() {
  unsigned flags = 0;
  int active = 0;
  // The program may have made the context anew since a reset, and then only our memory's absence tells.
  isGone_ = isGone_ || driver_.primaryCtxGetState(device_, &flags, &active) != cuda::success || active == 0;
  if (isGone_ || queue_.failed()) return false;
  const CurrentContext current(queue_);
  isGone_ = idOfWorkspace() != workspaceId_;
  return !isGone_;
}

void GpuTarget::finish() {
  const CurrentContext current(queue_);
  queue_.markBusy();
  queue_.wait();
  timer_.collect();
}

} // namespace f90cuda::runtime
