// How many workers a region's work arrays are copied for, and where the copies lie.
#include "f90cuda/launch/operand.h"

#include <algorithm>
#include <span>

namespace f90cuda {
namespace {

using Arrays = std::span<ArrayLayout *const>;

double bytesOf(Arrays arrays) {
  double total = 1;
  for (const ArrayLayout *array : arrays) total += static_cast<double>(array->bytes());
  return total;
}

Index roundedUp(double count) { return (static_cast<Index>(count) / threadsPerBlock + 1) * threadsPerBlock; }

/// Returns how many of the first arrays it has put in shared memory. That leaves room for few threads, and
/// so pays only if the other arrays of so few threads stay in the GPU's cache.
std::size_t takeSharedMemory(Arrays arrays, Index available, Workers &workers) {
  constexpr unsigned blockThreads = 64;
  constexpr Index leastBlocks = 5; // on a multiprocessor, to hide the latency of arithmetic
  constexpr Index reserved = 2048; // in each block, by the driver and for reductions
  constexpr Index mostInBlock = 46 * 1024;
  const Index room = std::min(available / leastBlocks - reserved, mostInBlock) / blockThreads;
  std::size_t taken = 0;
  while (taken < arrays.size() && bytesOf(arrays.first(taken + 1)) <= static_cast<double>(room)) ++taken;
  if (taken == 0 || bytesOf(arrays.subspan(taken)) > static_cast<double>(room)) return 0;
  workers.blockThreads = blockThreads;
  for (ArrayLayout *array : arrays.first(taken))
    workers.sharedBytes += array->placeInSharedMemory(workers.sharedBytes, blockThreads);
  return taken;
}

} // namespace

bool allocateForWorkers(Execution &execution, ArrayLayout *const *first, int count, double iterations,
                        bool inLockstep, Workers &workers) {
  Arrays arrays(first, count);
  int width = interleavedCopies;
  if (execution.place() == Place::Gpu) {
    constexpr double mostWorkers = 1 << 18;
    // A quarter leaves room for the arrays that are still to come.
    const double mostBytes = static_cast<double>(execution.spareBytes()) / 4;
    arrays = arrays.subspan(takeSharedMemory(arrays, execution.sharedBytesOfMultiprocessor(), workers));
    workers.count = roundedUp(std::min({iterations, mostWorkers, mostBytes / bytesOf(arrays)}));
  } else if (execution.place() == Place::Sim) {
    workers.count = interleavedCopies + 5;
  } else {
    constexpr double coreCacheBytes = 256 * 1024;
    constexpr int vector = 8;
    const int fitting = static_cast<int>(std::min<double>(coreCacheBytes / bytesOf(arrays), lockstepLanes));
    width = workers.lanes =
        inLockstep ? std::max(fitting < vector ? fitting : fitting / vector * vector, 1) : 1;
    workers.count = Index{execution.threads()} * width;
  }
  return std::ranges::all_of(
      arrays, [&](ArrayLayout *array) { return array->allocate(execution, workers.count, width); });
}

} // namespace f90cuda
