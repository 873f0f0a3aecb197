// The few calls of the CUDA driver API that the runtime makes, found with dlopen.
#pragma once

#include <cstddef>
#include <string>

namespace f90cuda::runtime::cuda {

using Result = int;
using Context = struct ContextTag *;
using LoadedModule = struct ModuleTag *;
using Function = struct FunctionTag *;
using Event = struct EventTag *;
using Graph = struct GraphTag *;
using Node = struct NodeTag *;
using RunnableGraph = struct RunnableGraphTag *;
using Stream = struct StreamTag *;

/// The legacy default stream, with which cuBLAS and cuSPARSE keep order by default.
constexpr Stream defaultStream = nullptr;

// The values are those of cuda.h.
constexpr Result success = 0;
constexpr Result outOfMemory = 2;
constexpr Result notReady = 600;
constexpr Result firstKernelFailure = 700; ///< From here on, all calls give the error that a kernel met.
constexpr Result contextDestroyed = 709;
constexpr int clockRateAttribute = 13;
constexpr int multiprocessorCountAttribute = 16;
constexpr int memoryClockRateAttribute = 36;
constexpr int memoryBusWidthAttribute = 37;
constexpr int capabilityMajorAttribute = 75;
constexpr int capabilityMinorAttribute = 76;
constexpr int sharedBytesAttribute = 81;
constexpr int singleToDoubleRatioAttribute = 87;
constexpr int maxDynamicSharedBytesAttribute = 8;
constexpr int bufferIdAttribute = 7;
constexpr unsigned hostAllocDeviceMap = 2;
constexpr unsigned eventDisableTiming = 2;

/// CUDA_KERNEL_NODE_PARAMS_v1
struct KernelNode {
  Function function;
  unsigned grid[3];
  unsigned block[3];
  unsigned sharedBytes;
  void **arguments;
  void **extra = nullptr;
};

/// A device address is a 64-bit integer in cuda.h, and is passed just as a pointer is.
struct Driver {
  Result (*init)(unsigned flags);
  Result (*getErrorString)(Result error, const char **text);
  Result (*deviceGetCount)(int *count);
  Result (*deviceGet)(int *device, int ordinal);
  Result (*deviceGetName)(char *name, int size, int device);
  Result (*deviceGetAttribute)(int *value, int attribute, int device);
  Result (*deviceTotalMem)(std::size_t *bytes, int device);
  Result (*primaryCtxRetain)(Context *context, int device);
  Result (*primaryCtxRelease)(int device);
  Result (*primaryCtxGetState)(int device, unsigned *flags, int *active);
  Result (*ctxGetCurrent)(Context *context);
  Result (*ctxPushCurrent)(Context context);
  Result (*ctxPopCurrent)(Context *context);
  Result (*streamSynchronize)(Stream stream);
  Result (*memGetInfo)(std::size_t *free, std::size_t *total);
  Result (*pointerGetAttribute)(void *value, int attribute, const void *address); ///< May be null.
  Result (*memAlloc)(void **block, std::size_t bytes);
  Result (*memFree)(void *block);
  Result (*memHostAlloc)(void **block, std::size_t bytes, unsigned flags);
  Result (*memcpyHtoDAsync)(void *to, const void *from, std::size_t bytes, Stream stream);
  Result (*memcpyDtoHAsync)(void *to, const void *from, std::size_t bytes, Stream stream);
  Result (*memcpyDtoDAsync)(void *to, const void *from, std::size_t bytes, Stream stream);
  Result (*memsetD8Async)(void *to, unsigned char value, std::size_t bytes, Stream stream);
  Result (*moduleLoadData)(LoadedModule *module, const void *image);
  Result (*moduleGetFunction)(Function *function, LoadedModule module, const char *name);
  Result (*funcSetAttribute)(Function function, int attribute, int value);
  Result (*maxActiveBlocks)(int *blocks, Function function, int blockThreads, std::size_t sharedBytes);
  Result (*launchKernel)(Function function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                         unsigned blockY, unsigned blockZ, unsigned sharedBytes, Stream stream,
                         void **arguments, void **extra);
  Result (*eventCreate)(Event *event, unsigned flags);
  Result (*eventRecord)(Event event, Stream stream);
  Result (*eventQuery)(Event event);
  Result (*eventSynchronize)(Event event);
  Result (*eventElapsedTime)(float *milliseconds, Event start, Event end);

  bool hasGraphs; ///< Otherwise these may be null.
  Result (*graphCreate)(Graph *graph, unsigned flags);
  Result (*graphAddKernelNode)(Node *node, Graph graph, const Node *before, std::size_t count,
                               const KernelNode *content);
  Result (*graphInstantiate)(RunnableGraph *runnable, Graph graph, unsigned long long flags);
  Result (*graphSetKernelNode)(RunnableGraph runnable, Node node, const KernelNode *content);
  Result (*graphLaunch)(RunnableGraph runnable, Stream stream);
  Result (*graphExecDestroy)(RunnableGraph runnable);
  Result (*graphDestroy)(Graph graph);

  /// False, with the cause in `problem`, if the library is missing or too old.
  bool load(std::string &problem);
  std::string describe(Result result) const;
};

} // namespace f90cuda::runtime::cuda
