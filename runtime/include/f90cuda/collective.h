// What rows, scans, random numbers and scatters have in common.
#pragma once

#include "f90cuda/map.h"

#ifdef __CUDACC__
#define F90CUDA_KERNEL extern "C" __global__ void __launch_bounds__(f90cuda::threadsPerBlock)
#endif

namespace f90cuda {

constexpr int logThreadsPerBlock = 8;
static_assert(1 << logThreadsPerBlock == threadsPerBlock);

F90CUDA_INLINE constexpr Index partsNeeded(Index count, Index partSize) {
  return (count + partSize - 1) / partSize;
}

/// Where part `part` starts when `count` items are split evenly.
F90CUDA_INLINE constexpr Index partStart(Index count, Index part, Index parts) {
  return count / parts * part + count % parts * part / parts;
}

/// Calls `task(part)` for each part, on the CPU's threads.
template <class Task> void forEachPart(Execution &execution, Index parts, const Task &task) {
  runThreads<NoTotals>(execution, {parts}, [task](NoTotals &, const Box &own, int) {
    for (Index part = own.begin[0]; part < own.end[0]; ++part) task(part);
  });
}

/// Calls `task(item)` for each item, out of order, as sim does.
template <class Task> void forEachScrambled(Index count, const Task &task) {
  const Index step = count > 0 ? scramblingStep(count) : 0;
  for (Index done = 0, item = count - 1; done < count; ++done, item = (item + step) % count) task(item);
}

} // namespace f90cuda
