#include "launch/shapes.h"

#include "f90cuda/launch/parts.h"
#include "support/thresholds.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace f90cuda {
namespace {

constexpr Index mostBlocksAlongYOrZ = 65535;
constexpr Index warpThreads = 32;

constinit runtime::MachineProfile::Shapes tunedShapes;

unsigned powerOfTwoFor(Index count, unsigned most) {
  return std::bit_ceil(static_cast<unsigned>(std::min<Index>(count, most)));
}

/// Whether the last large launch ended at the high end of its arrays, which the GPU's cache then still holds.
bool endedHigh = true;

bool isLarge(const Grid &grid) { return iterationsOf(grid) >= 1 << 20; }

/// Memory is fastest in long runs, as far as a row fills its blocks.
unsigned widthFor(const Layout &layout, const Grid &grid) {
  constexpr Index narrow = 64;
  const Index length = grid.count[0] - grid.origin[0];
  Index width = layout.widestBlock;
  while (width > narrow && partsNeeded(length, width) * width - length > length / 8) width /= 2;
  return width;
}

/// A block of exactly `threads` threads, which takes several rows if they are short.
void shapeBlock(const Layout &layout, const Grid &grid, Index rows, unsigned threads, unsigned *block) {
  constexpr unsigned deepest = 64;
  if (layout.rank == 1) {
    block[0] = threads;
    return;
  }
  const unsigned width = powerOfTwoFor(grid.count[0], std::min(widthFor(layout, grid), threads));
  block[1] = powerOfTwoFor(rows, threads / width);
  block[2] = powerOfTwoFor(grid.outer, std::min(threads / width / block[1], deepest));
  block[0] = threads / block[1] / block[2];
}

Index packsOf(const Layout &layout, const Grid &grid) {
  return partsNeeded(grid.count[0] - grid.origin[0], layout.lanes);
}

} // namespace

void configureShapes(const runtime::MachineProfile::Shapes &tuned) { tunedShapes = tuned; }

unsigned blockForLongIterations(const Grid &grid, int multiprocessors) {
  const Index each =
      iterationsOf(grid) * grid.spread / (runtime::threshold::blocksForBalance * multiprocessors + 1);
  return std::bit_floor(static_cast<unsigned>(std::clamp<Index>(each, warpThreads, threadsPerBlock)));
}

unsigned spreadFor(const Grid &grid, int multiprocessors) {
  const Index threads = runtime::threshold::warpsThatHideLatency * warpThreads * multiprocessors;
  return std::bit_floor(
      static_cast<unsigned>(std::clamp<Index>(threads / iterationsOf(grid), 1, warpThreads)));
}

bool nextCoveringShape(const Layout &layout, Grid &grid, LaunchShape &shape, bool isFirst,
                       unsigned mostThreads) {
  if (isFirst) {
    const unsigned threads = layout.rank == 1 ? std::min(tunedShapes.loopThreads, mostThreads) : mostThreads;
    shapeBlock(layout, grid, partsNeeded(grid.count[1], layout.batch), threads, shape.block);
    if (isLarge(grid)) grid.direction = std::exchange(endedHigh, !endedHigh) ? -1 : 1;
  } else {
    grid.origin[1] += Index{shape.grid[1]} * shape.block[1] * layout.batch;
    if (grid.origin[1] >= grid.count[1]) {
      grid.origin[1] = 0;
      grid.origin[2] += Index{shape.grid[2]} * shape.block[2];
    }
    if (grid.origin[2] >= grid.outer) return false;
  }
  shape.grid[0] = partsNeeded(packsOf(layout, grid), shape.block[0]);
  shape.grid[1] = std::min(partsNeeded(grid.count[1] - grid.origin[1], Index{shape.block[1]} * layout.batch),
                           mostBlocksAlongYOrZ);
  shape.grid[2] = std::min(partsNeeded(grid.outer - grid.origin[2], shape.block[2]), mostBlocksAlongYOrZ);
  for (const int axis : {0, 1, 2}) grid.firstBlock[axis] = grid.direction < 0 ? shape.grid[axis] - 1 : 0;
  return true;
}

LaunchShape stridingShape(const Layout &layout, const Grid &grid, Index blocks, unsigned threads) {
  // The compiler gives a batch only to a light body, which is what the tuner measures.
  const bool streams = layout.rank == 1 && layout.batch > 1 && threads == threadsPerBlock;
  if (const Index most = tunedShapes.streamingBlocks; streams && most > 0) blocks = std::min(blocks, most);
  endedHigh |= isLarge(grid);
  LaunchShape shape;
  if (layout.runsLong) {
    shape.block[0] = threads;
    shape.grid[0] = std::min(partsNeeded(iterationsOf(grid) * grid.spread, threads), blocks);
    return shape;
  }
  shapeBlock(layout, grid, grid.count[1], threads, shape.block);
  const Index counts[3] = {packsOf(layout, grid), grid.count[1], grid.outer};
  // Rows come last, because a thread keeps several of them in flight.
  for (const int axis : {0, 2, 1}) {
    const Index needed = partsNeeded(counts[axis], shape.block[axis]);
    const Index rounds = partsNeeded(needed, blocks);
    shape.grid[axis] = layout.rank == 1 ? std::min(needed, blocks) : partsNeeded(needed, rounds);
    blocks /= shape.grid[axis];
  }
  return shape;
}

Index scramblingStep(Index count) {
  constexpr double goldenRatio = 0.618;
  Index step = std::max(static_cast<Index>(goldenRatio * static_cast<double>(count)), Index{1});
  while (std::gcd(step, count) != 1) ++step;
  return step;
}

} // namespace f90cuda
