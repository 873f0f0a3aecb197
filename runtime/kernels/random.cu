// Fills an array with random numbers. Each thread draws a run of its own, so the warp passes the numbers
// through shared memory to store whole segments of one run at a time.
#include "f90cuda/array.h"
#include "random_kernels.h"

namespace f90cuda {
namespace {

template <class T> F90CUDA_DEVICE void fillRandom(const Fill<T> &fill) {
  constexpr int width = 16 / sizeof(T);
  constexpr int packs = segmentBytes / 16;
  // Shared memory holds the segments of only some lanes at a time, to leave room for more warps.
  constexpr int lanesAtOnce = 256 / packs;
  using Numbers = Pack<T, width>;
  __shared__ Numbers stagings[threadsPerBlock / 32][lanesAtOnce][packs + 1]; // Padded against bank conflicts.
  auto &staging = stagings[threadIdx.x / 32];

  if (blockIdx.x == 0 && threadIdx.x == threadsPerBlock - 1) {
    Generator generator = fill.atHead;
    for (int item = -fill.head; item < 0; ++item) fill.aligned[item] = generator.next<T>();
  }
  Generator generator = generatorOfThread(fill.drawing);
  const int lane = threadIdx.x % 32;
  const Index each = fill.drawing.each, count = fill.drawing.count;
  const Index ofWarp = (blockIdx.x * threadsPerBlock + threadIdx.x - lane) * each;
  if (ofWarp + 32 * each > count) {
    const Index first = ofWarp + lane * each, end = min(first + each, count);
    Index item = first;
    for (; item + width <= end; item += width) {
      Numbers numbers;
      for (T &number : numbers.values) number = generator.next<T>();
      *reinterpret_cast<Numbers *>(fill.aligned + item) = numbers;
    }
    for (; item < end; ++item) fill.aligned[item] = generator.next<T>();
    return;
  }

  const Index packsInRun = each / width;
  auto *target =
      reinterpret_cast<Numbers *>(fill.aligned + ofWarp) + lane / packs * packsInRun + lane % packs;
  for (const Numbers *end = target + packsInRun; target != end; target += packs) {
    Numbers segment[packs];
#pragma unroll
    for (Numbers &numbers : segment)
#pragma unroll
      for (T &number : numbers.values) number = generator.next<T>();
#pragma unroll
    for (int firstLane = 0; firstLane < 32; firstLane += lanesAtOnce) {
      if (lane >= firstLane && lane < firstLane + lanesAtOnce)
#pragma unroll
        for (int pack = 0; pack < packs; ++pack) staging[lane - firstLane][pack] = segment[pack];
      __syncwarp();
#pragma unroll
      for (int owner = 0; owner < lanesAtOnce; owner += 32 / packs)
        target[(firstLane + owner) * packsInRun] = staging[owner + lane / packs][lane % packs];
      __syncwarp();
    }
  }
}

} // namespace

F90CUDA_KERNEL fillRandom_r4(const Fill<float> fill) { fillRandom(fill); }
F90CUDA_KERNEL fillRandom_r8(const Fill<double> fill) { fillRandom(fill); }

} // namespace f90cuda
