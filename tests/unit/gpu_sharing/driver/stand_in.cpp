#include "stand_in.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <thread>
#include <utility>
#include <vector>

namespace stand_in {

Machine machine;
std::atomic<bool> startIsHeld = false;
std::atomic<int> startsBegun = 0;

namespace {

// The values of CUresult.
constexpr int success = 0;
constexpr int invalidValue = 1;
constexpr int outOfMemory = 2;
constexpr int unavailable = 46;
constexpr int invalidContext = 201;
constexpr int contextIsDestroyed = 709;

thread_local Gpu *contexts[8];
thread_local int depth = 0;
unsigned long long lastId = 0;

Gpu *current() { return depth == 0 ? nullptr : contexts[depth - 1]; }

template <class Action> int inContext(const Action &action) {
  if (!current()) return invalidContext;
  return current()->isActive ? action(*current()) : contextIsDestroyed;
}

int checkContext() {
  return inContext([](Gpu &) { return success; });
}

int take(std::size_t bytes) {
  return inContext([&](Gpu &gpu) {
    if (gpu.used + bytes > gpu.capacity) return outOfMemory;
    gpu.used += bytes;
    return success;
  });
}

int copy(void *to, const void *from, std::size_t bytes) {
  if (const int error = checkContext()) return error;
  std::memmove(to, from, bytes);
  return success;
}

std::vector<void *> &pinnedBlocks() {
  static auto &blocks = *new std::vector<void *>;
  return blocks;
}

struct Increment {
  int *first;
  unsigned count;

  explicit Increment(void **arguments)
      : first(*static_cast<int **>(arguments[0])), count(*static_cast<unsigned *>(arguments[1])) {}
  void run() const {
    for (unsigned i = 0; i < count; ++i) ++first[i];
  }
};

/// It serves as its own instance.
using Graph = std::deque<Increment>;

struct KernelNode {
  void *function;
  unsigned shapeAndSharedBytes[7];
  void **arguments;
};

} // namespace

extern "C" {

int cuInit(unsigned) {
  ++startsBegun;
  startIsHeld.wait(true);
  return success;
}
int cuGetErrorString(int error, const char **text) {
  *text = error == outOfMemory ? "out of memory" : error == unavailable ? "busy" : "misuse of the driver";
  return success;
}
int cuDeviceGetCount(int *count) { return *count = 2, success; }
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, success; }
int cuDeviceGetName(char *name, int size, int device) {
  return std::snprintf(name, size, "stand-in %d", device), success;
}
int cuDeviceGetAttribute(int *value, int, int) { return *value = 0, success; }
int cuDeviceTotalMem_v2(std::size_t *bytes, int device) {
  return *bytes = machine.gpus[device].capacity, success;
}

int cuDevicePrimaryCtxRetain(Gpu **context, int device) {
  if (machine.gpus[device].isHeldByAnother) return unavailable;
  *context = &machine.gpus[device];
  machine.gpus[device].isActive = true;
  return success;
}
int cuDevicePrimaryCtxRelease_v2(int) { return success; }
int cuDevicePrimaryCtxGetState(int device, unsigned *, int *active) {
  return *active = machine.gpus[device].isActive, success;
}
int cuCtxGetCurrent(Gpu **context) { return *context = current(), success; }
int cuCtxPushCurrent_v2(Gpu *context) { return contexts[depth++] = context, success; }
int cuCtxPopCurrent_v2(Gpu **context) { return *context = contexts[--depth], success; }

int cuMemGetInfo_v2(std::size_t *free, std::size_t *total) {
  return inContext([&](Gpu &gpu) { return *total = gpu.capacity, *free = gpu.capacity - gpu.used, success; });
}
int cuMemAlloc_v2(void **block, std::size_t bytes) {
  if (const int error = take(bytes)) return error;
  *block = std::malloc(bytes);
  current()->allocations[*block] = {bytes, ++lastId};
  return success;
}
int cuMemFree_v2(void *block) {
  return inContext([&](Gpu &gpu) {
    const auto found = gpu.allocations.find(block);
    if (found == gpu.allocations.end()) return ++machine.wrongFrees, invalidValue;
    gpu.used -= found->second.bytes;
    gpu.allocations.erase(found);
    std::free(block);
    return success;
  });
}
int cuPointerGetAttribute(unsigned long long *id, int, const void *block) {
  return inContext([&](Gpu &gpu) {
    const auto found = gpu.allocations.find(block);
    return found == gpu.allocations.end() ? invalidValue : (*id = found->second.id, success);
  });
}
int cuMemHostAlloc(void **block, std::size_t bytes, unsigned) {
  *block = pinnedBlocks().emplace_back(std::malloc(bytes));
  return checkContext();
}
int cuMemcpyHtoDAsync_v2(void *to, const void *from, std::size_t bytes, void *) {
  return copy(to, from, bytes);
}
int cuMemcpyDtoHAsync_v2(void *to, const void *from, std::size_t bytes, void *) {
  return copy(to, from, bytes);
}
int cuMemcpyDtoDAsync_v2(void *to, const void *from, std::size_t bytes, void *) {
  return copy(to, from, bytes);
}
int cuMemsetD8Async(void *to, unsigned char value, std::size_t bytes, void *) {
  return inContext([&](Gpu &) { return std::memset(to, value, bytes), success; });
}

int cuModuleLoadData(const void **module, const void *image) {
  return *module = image, take(machine.moduleBytes);
}
int cuModuleGetFunction(const void **function, const void *module, const char *) {
  return *function = module, take(machine.functionBytes);
}
int cuFuncSetAttribute(void *, int, int) { return checkContext(); }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *, int, std::size_t) {
  return *blocks = 1, checkContext();
}
int cuLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
                   void **arguments, void **) {
  if (const int error = take(machine.localBytes)) return error;
  machine.localBytes = 0;
  ++current()->launches;
  std::this_thread::sleep_for(machine.launchTime);
  Increment(arguments).run();
  return success;
}

int cuGraphCreate(Graph **graph, unsigned) { return *graph = new Graph, checkContext(); }
int cuGraphAddKernelNode(Increment **node, Graph *graph, void *, std::size_t, const KernelNode *content) {
  return *node = &graph->emplace_back(content->arguments), success;
}
int cuGraphInstantiateWithFlags(Graph **instance, Graph *graph, unsigned long long) {
  return *instance = graph, machine.refusesGraphs ? outOfMemory : success;
}
int cuGraphExecKernelNodeSetParams(Graph *, Increment *node, const KernelNode *content) {
  return *node = Increment(content->arguments), success;
}
int cuGraphLaunch(Graph *graph, void *) {
  std::this_thread::sleep_for(machine.graphLaunchTime);
  for (const Increment &node : *graph) node.run();
  return inContext([](Gpu &gpu) { return ++gpu.graphLaunches, success; });
}
int cuGraphExecDestroy(Graph *) { return success; }
int cuGraphDestroy(Graph *graph) { return delete graph, success; }

int cuStreamSynchronize(void *) { return checkContext(); }
int cuEventCreate(void **event, unsigned) { return *event = &machine, checkContext(); }
int cuEventRecord(void *, void *) { return checkContext(); }
int cuEventQuery(void *) { return checkContext(); }
int cuEventSynchronize(void *) { return checkContext(); }
int cuEventElapsedTime(float *milliseconds, void *, void *) { return *milliseconds = 0, checkContext(); }
}

void setDevice(int number) {
  depth = 1;
  cuDevicePrimaryCtxRetain(contexts, number);
}

int currentDevice() { return current() ? static_cast<int>(current() - machine.gpus) : -1; }

void resetDevice(int number) {
  Gpu &gpu = machine.gpus[number];
  for (const auto &[block, allocation] : std::exchange(gpu.allocations, {}))
    std::free(const_cast<void *>(block));
  gpu.used = 0;
  gpu.isActive = false;
}

void *allocate(std::size_t bytes) {
  void *block = nullptr;
  return cuMemAlloc_v2(&block, bytes) == success ? block : nullptr;
}

void powerOn() {
  for (const int number : {0, 1}) resetDevice(number);
  for (void *block : std::exchange(pinnedBlocks(), {})) std::free(block);
  machine = {};
  depth = 0;
  startsBegun = 0;
}

} // namespace stand_in
