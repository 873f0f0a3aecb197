// Stands in for libcuda.so.1. It has memory, runs no kernel, and fails in the way that FAULT names.
#include <stdlib.h>
#include <string.h>

// The values are those of cuda.h.
enum { outOfMemory = 2, unsupportedPtx = 222, illegalAddress = 700, driverMismatch = 803 };

static int launched;

static int failsWith(const char *fault, int error) { return strcmp(getenv("FAULT"), fault) == 0 ? error : 0; }
static int state(void) { return launched ? illegalAddress : 0; }
static int copy(void *to, const void *from, size_t bytes) { return memcpy(to, from, bytes), state(); }

int cuInit(void) { return failsWith("start", driverMismatch); }
int cuGetErrorString(int error, const char **text) {
  *text = error == illegalAddress ? "an illegal memory access" : "the driver does not fit";
  return 0;
}
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device) { return *device = 0; }
int cuDeviceGetName(char *name) { return strcpy(name, "faulty GPU"), 0; }
int cuDeviceGetAttribute(void) { return 1; }
int cuDeviceTotalMem_v2(size_t *bytes) { return *bytes = (size_t)1 << 34, 0; }
int cuDevicePrimaryCtxRetain(void **context) { return *context = &launched, 0; }
int cuModuleLoadData(void **module) { return *module = &launched, failsWith("load", unsupportedPtx); }
int cuModuleGetFunction(void **function) { return *function = &launched, 0; }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) { return *blocks = 1, 0; }
int cuLaunchKernel(void) { return launched = 1, 0; }

int cuMemAlloc_v2(void **block, size_t bytes) {
  static int blocks;
  // The first is the runtime's own.
  if (blocks++ > 0 && failsWith("memory", 1)) return outOfMemory;
  return *block = malloc(bytes), 0;
}
int cuMemHostAlloc(void **block, size_t bytes) { return *block = malloc(bytes), 0; }
int cuMemFree_v2(void *block) { return free(block), 0; }
int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemsetD8Async(void *to, unsigned char value, size_t bytes) { return memset(to, value, bytes), 0; }

int cuMemGetInfo_v2(size_t *left, size_t *all) { return *left = *all = (size_t)1 << 34, 0; }
int cuPointerGetAttribute(unsigned long long *identity) { return *identity = 1, 0; }

int cuDevicePrimaryCtxRelease_v2(void) { return 0; }
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) { return *flags = 0, *active = 1, 0; }
int cuCtxGetCurrent(void **context) { return *context = NULL, 0; }
int cuCtxPushCurrent_v2(void) { return 0; }
int cuCtxPopCurrent_v2(void) { return 0; }
int cuFuncSetAttribute(void) { return 0; }
int cuStreamSynchronize(void) { return state(); }
int cuEventCreate(void **event) { return *event = &launched, 0; }
int cuEventRecord(void) { return 0; }
int cuEventQuery(void) { return state(); }
int cuEventSynchronize(void) { return state(); }
#ifndef OLD
int cuEventElapsedTime(float *milliseconds) { return *milliseconds = 0, 0; }
#endif
