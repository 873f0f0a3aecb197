// Cuts a sweep into tiles, and starts its fronts in turn.
#include "f90cuda/wavefront.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace f90cuda {
namespace {

using Triple = std::array<Index, Skewing::mostLoops>;

class Tiling {
public:
  Tiling(const Triple &trips, int skew) : extents_(trips) {
    extents_[1] += skew * (extents_[0] - 1);
    extents_[2] += skew * (extents_[0] - 1 + extents_[1] - 1);
  }

  Triple size{1, 1, 1};

  Index extent(int loop) const { return extents_[loop]; }
  Index lastTile(int loop) const { return (extents_[loop] - 1) / size[loop]; }
  Index lastFront() const { return lastTile(0) + lastTile(1) + lastTile(2); }
  /// The tiles of one loop that a front has.
  Index firstIn(Index front, int loop) const {
    return std::max<Index>(front - lastFront() + lastTile(loop), 0);
  }
  Index lastIn(Index front, int loop) const { return std::min(front, lastTile(loop)); }

  std::vector<Tile> tilesOf(Index front) const {
    std::vector<Tile> tiles;
    for (Index outer = firstIn(front, 0); outer <= lastIn(front, 0); ++outer)
      for (Index middle = std::max<Index>(front - outer - lastTile(2), 0); middle <= lastIn(front - outer, 1);
           ++middle) {
        const Triple place{outer, middle, front - outer - middle};
        Tile &tile = tiles.emplace_back();
        for (int loop = 0; loop < Skewing::mostLoops; ++loop) {
          tile.begin[loop] = place[loop] * size[loop];
          tile.end[loop] = std::min(tile.begin[loop] + size[loop], extents_[loop]);
        }
      }
    return tiles;
  }

private:
  Triple extents_;
};

/// Tiles of equal sides make the shortest chain of steps, for a number of launches.
Triple deviceTile(const Skewing &skewing) {
  constexpr Index squareSide = 64, cubeSide = 8;
  return skewing.rank == 2 ? Triple{1, squareSide, squareSide} : Triple{cubeSide, cubeSide, 2 * cubeSide};
}

/// Rows as long as may be, and a few tiles in a front for each thread.
Triple hostTile(const Skewing &skewing, const Tiling &tiling, int threads) {
  constexpr Index tilesForThread = 4, mostRows = 64, shortestRow = 32, longestRow = 512;
  const auto side = [&](int loop, Index least, Index most) {
    return std::clamp(tiling.extent(loop) / (tilesForThread * threads), least, most);
  };
  return {side(0, 1, mostRows), side(1, 1, mostRows),
          skewing.rank == 2 ? side(2, shortestRow, longestRow) : longestRow};
}

void launchOnGpu(Execution &execution, Kernel &kernel, const WavefrontBody &body, const Triple &trips,
                 const AnyTotals &totals) {
  constexpr Index warp = 32;
  Tiling tiling(trips, body.skewing.skew);
  const bool isTiled = !body.skewing.isHeavy;
  if (isTiled) tiling.size = deviceTile(body.skewing);
  const Triple block = isTiled ? tiling.size : Triple{1, warp, 0};
  Front front{.trips = {trips[0], trips[1], trips[2]}, .length = static_cast<int>(block[2])};
  Workspace space = totals.merge ? execution.workspace() : Workspace{};
  void *arguments[] = {body.value, &front, &space};
  const Index mostRows = 65535;
  for (front.number = 0; front.number <= tiling.lastFront(); ++front.number) {
    const Index inBlock = block[1] / tiling.size[1];
    front.firstTile[1] = tiling.firstIn(front.number, 1) / inBlock;
    const Index across = tiling.lastIn(front.number, 1) / inBlock - front.firstTile[1] + 1;
    const Index rows =
        std::clamp<Index>(static_cast<Index>(Workspace::partialBytes / totals.bytes) / across, 1, mostRows);
    const Index last = tiling.lastIn(front.number, 0);
    for (front.firstTile[0] = tiling.firstIn(front.number, 0); front.firstTile[0] <= last;
         front.firstTile[0] += rows) {
      const auto down = static_cast<unsigned>(std::min(last - front.firstTile[0] + 1, rows));
      execution.launch(kernel,
                       {.grid = {static_cast<unsigned>(across), down, 1},
                        .block = {static_cast<unsigned>(block[1]), static_cast<unsigned>(block[0]), 1}},
                       arguments);
      if (!totals.merge) continue;
      execution.wait();
      totals.merge(totals.value, space.result);
    }
  }
}

/// Goes through a tile's diagonals as a block does, and through each backwards.
void simulateTile(const WavefrontBody &body, const Triple &trips, const Tile &tile, void *totals) {
  Tiling points({tile.end[0] - tile.begin[0], tile.end[1] - tile.begin[1], tile.end[2] - tile.begin[2]}, 0);
  for (Index step = 0; step <= points.lastFront(); ++step)
    for (std::vector<Tile> left = points.tilesOf(step); !left.empty(); left.pop_back()) {
      Tile &point = left.back();
      for (int loop = 0; loop < Skewing::mostLoops; ++loop) {
        point.begin[loop] += tile.begin[loop];
        point.end[loop] += tile.begin[loop];
      }
      body.runTile(body.value, totals, trips.data(), point);
    }
}

void runOnThreads(Execution &execution, const WavefrontBody &body, const Triple &trips,
                  const AnyTotals &totals) {
  Tiling tiling(trips, body.skewing.skew);
  tiling.size = hostTile(body.skewing, tiling, execution.threads());
  struct Context {
    const WavefrontBody &body;
    const Triple &trips;
    std::vector<Tile> tiles;
  } context{body, trips, {}};
  const NestTask task = [](const void *opaque, void *ownTotals, const Box &part, int) {
    const auto &shared = *static_cast<const Context *>(opaque);
    for (Index tile = part.begin[0]; tile < part.end[0]; ++tile)
      shared.body.runTile(shared.body.value, ownTotals, shared.trips.data(), shared.tiles[tile]);
  };
  alignas(std::max_align_t) char identity[Workspace::resultBytes], ofFront[Workspace::resultBytes];
  std::memcpy(identity, totals.value, totals.bytes);
  for (Index front = 0; front <= tiling.lastFront(); ++front) {
    context.tiles = tiling.tilesOf(front);
    // Skewing leaves tiles with no point, which would make the threads' shares uneven.
    std::erase_if(context.tiles, [&](const Tile &tile) {
      const Index skew = body.skewing.skew;
      return tile.end[1] <= skew * tile.begin[0] || tile.begin[1] - skew * (tile.end[0] - 1) >= trips[1] ||
             tile.end[2] <= skew * (tile.begin[0] + tile.begin[1]) ||
             tile.begin[2] - skew * (tile.end[0] + tile.end[1] - 2) >= trips[2];
    });
    const Index count = std::ssize(context.tiles);
    std::memcpy(ofFront, identity, totals.bytes);
    launchThreads(execution, 1, &count, &context, task, {ofFront, totals.bytes, totals.merge});
    if (totals.merge) totals.merge(totals.value, ofFront);
  }
}

} // namespace

void launchFronts(Execution &execution, Kernel &kernel, const WavefrontBody &body, const Index *given,
                  const AnyTotals &totals) {
  Triple trips{1, 1, 1};
  std::copy_n(given, body.skewing.rank, trips.end() - body.skewing.rank);
  if (std::ranges::min(trips) <= 0) return;
  if (execution.place() == Place::Gpu) return launchOnGpu(execution, kernel, body, trips, totals);
  if (execution.place() == Place::Cpu) return runOnThreads(execution, body, trips, totals);
  Tiling tiling(trips, body.skewing.skew);
  if (!body.skewing.isHeavy) tiling.size = deviceTile(body.skewing);
  for (Index front = 0; front <= tiling.lastFront(); ++front) {
    execution.countSimulatedLaunch();
    const std::vector<Tile> tiles = tiling.tilesOf(front);
    forEachScrambled(std::ssize(tiles),
                     [&](Index tile) { simulateTile(body, trips, tiles[tile], totals.value); });
  }
}

} // namespace f90cuda
