// Work arrays of which each iteration needs its own, and the workers that hold copies of them.
#pragma once

#include "f90cuda/device/array.h"
#include "f90cuda/device/reduce.h"

namespace f90cuda {

constexpr unsigned threadsPerBlock = 256;

/// On a device, the copies of a warp's workers are interleaved, so that their accesses coalesce.
constexpr int interleavedCopies = 32;

/// Iterations that a CPU thread takes in lockstep: enough vectors to hide the latency of a chain of
/// operations, and few enough for its caches.
constexpr int lockstepLanes = 128;

/// How a region's work arrays were laid out.
struct Workers {
  Index count = INT32_MAX; ///< On a GPU, a multiple of blockThreads.
  int lanes = 1;           ///< Of a CPU thread in lockstep, which has a copy for each.
  unsigned blockThreads = threadsPerBlock;
  unsigned sharedBytes = 0;
};

/// One copy of an array for each worker, in groups of `Width` interleaved ones. With `anyStep`, a worker has
/// a whole group, for its lanes.
template <class T, int Rank, int Width = 1, Index... Extents> struct WorkerArray {
  using Copy = Array<T, Rank, Width, Index, Extents...>;

  Copy first;
  Index spacing; ///< From one group to the next.
  bool isShared; ///< `first` is then an offset into each block's shared memory.

  F90CUDA_INLINE Copy of(std::size_t worker) const {
    constexpr int sharing = Width == anyStep ? 1 : Width;
    Copy copy = first;
#ifdef __CUDA_ARCH__
    extern __shared__ __align__(16) char workArrays[];
    if (isShared) {
      worker = threadInBlock();
      copy.origin = reinterpret_cast<T *>(workArrays + reinterpret_cast<std::intptr_t>(first.origin));
    }
#endif
    copy.origin += worker / sharing * spacing + worker % sharing;
    return copy;
  }
};

} // namespace f90cuda
