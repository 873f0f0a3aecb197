// Sweeps in which each point needs its earlier neighbours. The loops are skewed until no dependence points
// backwards along any of them, and cut into tiles. The tiles of one diagonal, a *front*, then run at once. On
// a GPU a block takes each tile, and its threads go through the tile's own diagonals.
//
// A Body is a struct of its arrays and scalars, with
//   using Totals = ...;                                  see device/reduce.h
//   static constexpr Skewing theSkewing;
//   void operator()(Totals &, const Point<rank> &) const;   the outermost loop first
#pragma once

#include "f90cuda/launch/parts.h"

namespace f90cuda {

struct Skewing {
  static constexpr int mostLoops = 3;
  int rank = 2;
  int skew = 0;         ///< Each skewed loop counts its own trips, plus this much of each one around it.
  bool isHeavy = false; ///< A point takes as long as a launch, so the shortest chain of points is best.
};

/// A box of the skewed loops. The outer loop of a sweep of two is the middle one here.
struct Tile {
  Index begin[Skewing::mostLoops];
  Index end[Skewing::mostLoops];
};

/// One launch. Its blocks differ in the tiles of the two outer loops.
struct Front {
  Index trips[Skewing::mostLoops];
  Index firstTile[2];
  Index number;
  int length; ///< Of a tile, along the inner loop. Zero if the front is one diagonal of points.
};

template <class Body>
F90CUDA_INLINE void runPoint(const Body &body, typename Body::Totals &totals, Index outer, Index middle,
                             Index inner) {
  if constexpr (Body::theSkewing.rank == 2)
    body(totals, Point<2>{{middle, inner}});
  else
    body(totals, Point<3>{{outer, middle, inner}});
}

#ifdef __CUDACC__

template <class Body>
F90CUDA_DEVICE void wavefrontKernel(const Body &body, const Front &front, const Workspace &space) {
  using Totals = typename Body::Totals;
  constexpr int skew = Body::theSkewing.skew;
  const Index outerTile = front.firstTile[0] + blockIdx.y, middleTile = front.firstTile[1] + blockIdx.x;
  const Index outer = outerTile * blockDim.y + threadIdx.y, skewed = middleTile * blockDim.x + threadIdx.x;
  const Index middle = skewed - skew * outer;
  const bool hasRow = outer < front.trips[0] && middle >= 0 && middle < front.trips[1];
  const bool isTiled = front.length > 0;
  const Index tileStart = (front.number - outerTile - middleTile) * front.length;
  const Index start = (isTiled ? tileStart : front.number - outer - skewed) - skew * (outer + skewed);
  const int delay = isTiled ? static_cast<int>(threadIdx.x + threadIdx.y) : 0;
  const int length = isTiled ? front.length : 1;
  const int steps = isTiled ? length + static_cast<int>(blockDim.x + blockDim.y) - 2 : 1;
  Totals totals;
  if (__syncthreads_or(hasRow && start + length > 0 && start < front.trips[2])) {
#pragma unroll 1
    for (int along = -delay; along < steps - delay; ++along) {
      if (const Index inner = start + along;
          hasRow && along >= 0 && along < length && inner >= 0 && inner < front.trips[2])
        runPoint(body, totals, outer, middle, inner);
      __syncthreads();
    }
  }
  if constexpr (hasTotals<Body>)
    mergeGrid(totals, static_cast<Totals *>(space.partials), space.arrivals,
              static_cast<Totals *>(space.result));
}

#define F90CUDA_WAVEFRONT_KERNEL(Body)                                                                       \
  F90CUDA_KERNEL Body##_kernel(const Body body, const f90cuda::Front front,                                  \
                               const f90cuda::Workspace space) {                                             \
    f90cuda::wavefrontKernel(body, front, space);                                                            \
  }

#endif

/// On the host, in the loops' own order.
template <class Body>
void runTile(const void *opaque, void *opaqueTotals, const Index *trips, const Tile &tile) {
  constexpr int skew = Body::theSkewing.skew;
  // Copies whose addresses do not escape can live in registers.
  const Body body = *static_cast<const Body *>(opaque);
  typename Body::Totals totals;
  for (Index outer = tile.begin[0]; outer < tile.end[0]; ++outer)
    for (Index skewed = tile.begin[1]; skewed < tile.end[1]; ++skewed) {
      const Index middle = skewed - skew * outer, shift = skew * (outer + skewed);
      if (middle < 0 || middle >= trips[1]) continue;
      const Index end = tile.end[2] - shift < trips[2] ? tile.end[2] - shift : trips[2];
      for (Index inner = tile.begin[2] > shift ? tile.begin[2] - shift : 0; inner < end; ++inner)
        runPoint(body, totals, outer, middle, inner);
    }
  static_cast<typename Body::Totals *>(opaqueTotals)->merge(totals);
}

struct WavefrontBody {
  Skewing skewing;
  void *value;
  void (*runTile)(const void *body, void *totals, const Index *trips, const Tile &tile);
};

void launchFronts(Execution &execution, Kernel &kernel, const WavefrontBody &body, const Index *trips,
                  const AnyTotals &totals);

/// `trips` are outermost first. Waits only if there are totals to return.
template <class Body>
typename Body::Totals runWavefront(Execution &execution, Kernel &kernel, Body body,
                                   const Index (&trips)[Body::theSkewing.rank]) {
  typename Body::Totals totals;
  static_assert(sizeof totals <= Workspace::resultBytes);
  launchFronts(execution, kernel, {Body::theSkewing, &body, runTile<Body>}, trips, withoutType(totals));
  return totals;
}

} // namespace f90cuda
