// Reductions: what a thread accumulates, and how a grid's threads combine it in a fixed order.
//
// A body's `Totals` is a trivially copyable struct that starts as the identity and has `merge(const Totals
// &)`. Merging is commutative: where the order of iterations matters, the totals carry it.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda {

struct NoTotals {
  F90CUDA_INLINE void merge(const NoTotals &) {}
};

template <class T> F90CUDA_INLINE constexpr T highest() {
  if constexpr (static_cast<T>(0.5) != 0)
    return static_cast<T>(__builtin_huge_val());
  else
    return static_cast<T>(INT64_MAX >> (64 - 8 * sizeof(T)));
}

template <class T> F90CUDA_INLINE constexpr T lowest() { return -highest<T>() - 1; }

#ifdef __CUDACC__

/// Merges each group of `width` neighbouring lanes into its first. The whole warp must call it.
template <class Totals> F90CUDA_DEVICE void mergeWarp(Totals &totals, int width = 32) {
  constexpr int wordCount = (sizeof(Totals) + 3) / 4;
  for (int distance = width / 2; distance > 0; distance /= 2) {
    unsigned words[wordCount] = {};
    memcpy(words, &totals, sizeof totals);
#pragma unroll
    for (unsigned &word : words) word = __shfl_down_sync(~0U, word, distance, width);
    Totals other;
    memcpy(&other, words, sizeof other);
    totals.merge(other);
  }
}

F90CUDA_DEVICE unsigned threadInBlock() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
F90CUDA_DEVICE unsigned blockThreads() { return blockDim.x * blockDim.y * blockDim.z; }
F90CUDA_DEVICE unsigned blockInGrid() {
  return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

/// Merges a block of whole warps into its first thread. The whole block must call it.
template <class Totals> F90CUDA_DEVICE void mergeBlock(Totals &totals) {
  __shared__ alignas(Totals) unsigned char storage[32 * sizeof(Totals)];
  auto *ofWarp = reinterpret_cast<Totals *>(storage);
  const unsigned thread = threadInBlock();
  mergeWarp(totals);
  __syncthreads(); // An earlier call may still be reading the storage.
  if (thread % 32 == 0) ofWarp[thread / 32] = totals;
  __syncthreads();
  if (thread >= 32) return;
  totals = thread < blockThreads() / 32 ? ofWarp[thread] : Totals{};
  mergeWarp(totals);
}

/// Merges the grid into one thread, for which it returns true. The block that finishes last adds up the
/// others' parts by their numbers, so the bits do not depend on which block that is.
template <class Totals> F90CUDA_DEVICE bool gatherGrid(Totals &totals, Totals *partials, unsigned *arrivals) {
  __shared__ bool isLast;
  const unsigned thread = threadInBlock();
  const unsigned blocks = gridDim.x * gridDim.y * gridDim.z;
  mergeBlock(totals);
  if (thread == 0) {
    partials[blockInGrid()] = totals;
    __threadfence();
    isLast = atomicInc(arrivals, blocks - 1) == blocks - 1;
    __threadfence();
  }
  __syncthreads();
  if (!isLast) return false;
  totals = {};
  for (unsigned block = thread; block < blocks; block += blockThreads()) totals.merge(partials[block]);
  mergeBlock(totals);
  return thread == 0;
}

template <class Totals>
F90CUDA_DEVICE void mergeGrid(Totals totals, Totals *partials, unsigned *arrivals, Totals *result) {
  if (gatherGrid(totals, partials, arrivals)) *result = totals;
}

#endif

} // namespace f90cuda
