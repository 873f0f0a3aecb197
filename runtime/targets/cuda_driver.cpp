#include "targets/cuda_driver.h"

#include "support/loaded_objects.h"

#include <dlfcn.h>
#include <type_traits>

namespace f90cuda::runtime::cuda {

bool Driver::load(std::string &problem) {
  if (isStaticallyLinked()) {
    problem = "a program that is linked with -static cannot load the CUDA driver";
    return false;
  }
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    problem = dlerror();
    return false;
  }
  const char *missing = nullptr;
  const auto find = [&](auto &function, const char *name) {
    function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, name));
    if (!function) missing = name;
  };
  find(graphCreate, "cuGraphCreate");
  find(graphAddKernelNode, "cuGraphAddKernelNode");
  find(graphInstantiate, "cuGraphInstantiateWithFlags");
  find(graphSetKernelNode, "cuGraphExecKernelNodeSetParams");
  find(graphLaunch, "cuGraphLaunch");
  find(graphExecDestroy, "cuGraphExecDestroy");
  find(graphDestroy, "cuGraphDestroy");
  hasGraphs = !missing;
  find(pointerGetAttribute, "cuPointerGetAttribute");
  missing = nullptr;
  find(init, "cuInit");
  find(getErrorString, "cuGetErrorString");
  find(deviceGetCount, "cuDeviceGetCount");
  find(deviceGet, "cuDeviceGet");
  find(deviceGetName, "cuDeviceGetName");
  find(deviceGetAttribute, "cuDeviceGetAttribute");
  find(deviceTotalMem, "cuDeviceTotalMem_v2");
  find(primaryCtxRetain, "cuDevicePrimaryCtxRetain");
  find(primaryCtxRelease, "cuDevicePrimaryCtxRelease_v2");
  find(primaryCtxGetState, "cuDevicePrimaryCtxGetState");
  find(ctxGetCurrent, "cuCtxGetCurrent");
  find(ctxPushCurrent, "cuCtxPushCurrent_v2");
  find(ctxPopCurrent, "cuCtxPopCurrent_v2");
  find(streamSynchronize, "cuStreamSynchronize");
  find(memGetInfo, "cuMemGetInfo_v2");
  find(memAlloc, "cuMemAlloc_v2");
  find(memFree, "cuMemFree_v2");
  find(memHostAlloc, "cuMemHostAlloc");
  find(memcpyHtoDAsync, "cuMemcpyHtoDAsync_v2");
  find(memcpyDtoHAsync, "cuMemcpyDtoHAsync_v2");
  find(memcpyDtoDAsync, "cuMemcpyDtoDAsync_v2");
  find(memsetD8Async, "cuMemsetD8Async");
  find(moduleLoadData, "cuModuleLoadData");
  find(moduleGetFunction, "cuModuleGetFunction");
  find(funcSetAttribute, "cuFuncSetAttribute");
  find(maxActiveBlocks, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  find(launchKernel, "cuLaunchKernel");
  find(eventCreate, "cuEventCreate");
  find(eventRecord, "cuEventRecord");
  find(eventQuery, "cuEventQuery");
  find(eventSynchronize, "cuEventSynchronize");
  find(eventElapsedTime, "cuEventElapsedTime");
  if (missing) problem = std::string("the CUDA driver is too old: it has no ") + missing;
  return !missing;
}

std::string Driver::describe(Result result) const {
  const char *text = nullptr;
  return getErrorString(result, &text) == success && text ? text : "CUDA error " + std::to_string(result);
}

} // namespace f90cuda::runtime::cuda
