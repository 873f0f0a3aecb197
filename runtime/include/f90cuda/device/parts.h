// Dividing items into parts, for the kernels of rows, scans, random numbers and scatters.
#pragma once

#include "f90cuda/device/workers.h"

#ifdef __CUDACC__
#define F90CUDA_KERNEL extern "C" __global__ void __launch_bounds__(f90cuda::threadsPerBlock)
#endif

namespace f90cuda {

constexpr int logThreadsPerBlock = 8;
static_assert(1 << logThreadsPerBlock == threadsPerBlock);
constexpr int warpsPerBlock = threadsPerBlock / 32;

F90CUDA_INLINE constexpr Index partsNeeded(Index count, Index partSize) {
  return (count + partSize - 1) / partSize;
}

/// Where part `part` starts when `count` items are split evenly.
F90CUDA_INLINE constexpr Index partStart(Index count, Index part, Index parts) {
  return count / parts * part + count % parts * part / parts;
}

} // namespace f90cuda
