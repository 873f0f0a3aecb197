// A prefix sum in two passes: add up each warp's run, then scan it from the sum of those before. A single
// pass with look-back would move a third less, but would group real sums differently from run to run.
#include "scan_kernels.h"

namespace f90cuda {
namespace {

template <class T> struct Sum {
  T value = 0;
  F90CUDA_DEVICE void merge(const Sum &other) { value += other.value; }
};

F90CUDA_DEVICE unsigned warpInGrid() { return blockIdx.x * warpsPerBlock + threadIdx.x / 32; }

template <class T> F90CUDA_DEVICE void addRuns(const Scan<T> &scan) {
  const Index first = warpInGrid() * scan.each, end = min(first + scan.each, scan.count);
  Sum<T> sum;
#pragma unroll 8
  for (Index item = first + threadIdx.x % 32; item < end; item += 32) sum.value += scan.data[item];
  Sum<T> ofWarp = sum;
  mergeWarp(ofWarp);
  if (threadIdx.x % 32 == 0) scan.warpSums[warpInGrid()] = ofWarp.value;
  mergeBlock(sum);
  if (threadIdx.x == 0) scan.blockSums[blockIdx.x] = sum.value;
}

template <class T> F90CUDA_DEVICE T sumBeforeWarp(const Scan<T> &scan) {
  const unsigned lane = threadIdx.x % 32;
  Sum<T> sum;
#pragma unroll 4
  for (unsigned block = lane; block < blockIdx.x; block += 32) sum.value += scan.blockSums[block];
  if (lane < threadIdx.x / 32) sum.value += scan.warpSums[blockIdx.x * warpsPerBlock + lane];
  mergeWarp(sum);
  return __shfl_sync(~0U, sum.value, 0);
}

template <class T> F90CUDA_DEVICE void scanRuns(const Scan<T> &scan) {
  const int lane = threadIdx.x % 32;
  // The total is the prefix of one more element.
  const Index first = warpInGrid() * scan.each, end = min(first + scan.each, scan.count + 1);
  if (first >= end) return;
  const T beforeRun = sumBeforeWarp(scan);
  T carried = 0; // Kept apart from beforeRun, beside which small real terms would be lost.
  for (Index tile = first; tile < end; tile += scanTile) {
    T values[scanTile / 32];
#pragma unroll
    for (int row = 0; row < scanTile / 32; ++row) {
      const Index item = tile + row * 32 + lane;
      values[row] = item < scan.count ? scan.data[item] : 0;
    }
#pragma unroll
    for (int row = 0; row < scanTile / 32; ++row) {
      T upTo = values[row];
#pragma unroll
      for (int distance = 1; distance < 32; distance *= 2) {
        const T earlier = __shfl_up_sync(~0U, upTo, distance);
        if (lane >= distance) upTo += earlier;
      }
      // Lane 0 gets the row's total, and the others what precedes them.
      const T rotated = __shfl_sync(~0U, upTo, (lane + 31) % 32);
      const Index item = tile + row * 32 + lane;
      if (item < end) scan.data[item] = beforeRun + (lane == 0 ? carried : carried + rotated);
      carried += __shfl_sync(~0U, upTo, 31);
    }
  }
}

} // namespace

#define F90CUDA_SCAN_KERNELS(T, name)                                                                        \
  F90CUDA_KERNEL addRuns_##name(const Scan<T> scan) { addRuns(scan); }                                       \
  F90CUDA_KERNEL scanRuns_##name(const Scan<T> scan) { scanRuns(scan); }

F90CUDA_SCAN_KERNELS(std::int32_t, i4)
F90CUDA_SCAN_KERNELS(std::int64_t, i8)
F90CUDA_SCAN_KERNELS(float, r4)
F90CUDA_SCAN_KERNELS(double, r8)

} // namespace f90cuda
