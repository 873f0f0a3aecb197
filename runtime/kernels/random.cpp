// Spreads draws over threads, and keeps the tables of jumps that take each thread to its first.
#include "device_memory.h"
#include "launch_blocks.h"
#include "random_kernels.h"
#include "typed_kernel.h"

#include <algorithm>
#include <array>
#include <bit>

namespace f90cuda {

extern Module randomModule;

namespace {

constexpr Index mostBlocks = 1024;

/// The jumps to each thread of a block, then to each block, for the few distances between threads used last.
class JumpTables {
public:
  bool allocate(Execution &execution) { return memory_.reserve(execution, tables_.size() * sizeof(Table)); }

  const Jump *find(Execution &execution, Index distance, Index blocks) {
    auto *found = std::ranges::find(tables_, distance, &Contents::distance);
    if (found == tables_.end()) found = std::ranges::min_element(tables_, {}, &Contents::lastUse);
    auto *onDevice = memory_.at<Jump>((found - tables_.begin()) * sizeof(Table));
    found->lastUse = ++uses_;
    if (found->distance == distance && found->blocks >= blocks) return onDevice;

    Table table;
    const Jump acrossBlock = fillMultiples(table.data(), threadsPerBlock, jumpOf(distance));
    fillMultiples(table.data() + threadsPerBlock, blocks, acrossBlock);
    execution.write(onDevice, table.data(), (threadsPerBlock + blocks) * sizeof(Jump));
    *found = {distance, blocks, uses_};
    return onDevice;
  }

private:
  using Table = std::array<Jump, threadsPerBlock + mostBlocks>;

  struct Contents {
    Index distance = -1;
    Index blocks = 0;
    Index lastUse = 0;
  };

  /// Stores 0, 1, 2, ... times `step`, and returns the next multiple.
  static Jump fillMultiples(Jump *multiples, Index count, const Jump &step) {
    Jump multiple = jumpOf(0);
    for (Index item = 0; item < count; ++item, multiple = multiple + step) multiples[item] = multiple;
    return multiple;
  }

  DeviceMemory memory_;
  std::array<Contents, 16> tables_;
  Index uses_ = 0;
};

constinit JumpTables jumpTables;

/// `each` is a multiple of `granule`, a power of two.
DrawingLaunch spread(Execution &execution, Generator first, Index count, Index draws, Index blocks,
                     Index granule) {
  // A thread's jump costs about as much as this many draws.
  constexpr Index jumpCost = 256;
  blocks = std::min(blocks, mostBlocks);
  blocks = std::clamp(count * draws / (jumpCost * threadsPerBlock), partsNeeded(blocks, 4), blocks);
  // Few significant bits, so that arrays of similar sizes share a table.
  const Index least = std::max<Index>(partsNeeded(count, blocks * threadsPerBlock), 1);
  granule = std::max<Index>(granule, std::bit_floor<std::uint64_t>(least) / 16);
  const Index each = partsNeeded(least, granule) * granule;
  blocks = std::max<Index>(partsNeeded(count, each * threadsPerBlock), 1);
  const Jump *table = jumpTables.find(execution, each * draws, blocks);
  return {{first, table + threadsPerBlock, table, count, each},
          {{static_cast<unsigned>(blocks), 1, 1}, {threadsPerBlock, 1, 1}}};
}

template <class T> void fillOnGpu(Execution &execution, Generator first, T *data, Index count) {
  static Kernel kernel{&randomModule, typedName<T>("fillRandom")};
  const Index head =
      std::min<Index>((0 - reinterpret_cast<std::uintptr_t>(data)) % segmentBytes / sizeof(T), count);
  const DrawingLaunch launch =
      spread(execution, advanced(first, head), count - head, 1,
             execution.residentBlocks(kernel, threadsPerBlock), segmentBytes / sizeof(T));
  launchBlocks(execution, kernel, launch.shape.grid[0], 0,
               Fill<T>{launch.drawing, data + head, first, static_cast<int>(head)});
}

} // namespace

bool randomAvailable(Execution &execution) {
  return execution.place() != Place::Gpu ||
         (execution.canRun(randomModule) && jumpTables.allocate(execution));
}

DrawingLaunch planDrawing(Execution &execution, Generator first, Index count, Index draws, Index blocks) {
  return spread(execution, first, count, draws, blocks, 1);
}

template <class T> void RandomStream::fill(Execution &execution, T *data, Index count) {
  if (count <= 0) return;
  const Generator first = take(count);
  if (execution.place() == Place::Gpu) return fillOnGpu(execution, first, data, count);
  drawOnHost<NoTotals>(execution, first, count, 1,
                       [data](NoTotals &, Generator generator, Index begin, Index end) {
                         for (Index item = begin; item < end; ++item) data[item] = generator.next<T>();
                       });
}

template void RandomStream::fill(Execution &, float *, Index);
template void RandomStream::fill(Execution &, double *, Index);

} // namespace f90cuda
