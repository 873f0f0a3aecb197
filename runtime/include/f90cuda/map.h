// Running a loop nest's body over its iterations: on a GPU, on sim, or on CPU threads.
//
// A device Body is a struct of its arrays and scalars, with
//   using Totals = ...;                  see reduce.h
//   static constexpr Layout layout;
//   template <int Lanes> void operator()(Totals &, const Point<rank, Lanes> &) const;
//   Index lead() const;                  if layout.lanes > 1: that of its first Stream
//   bool alignedAt(Index) const;         if layout.lanes > 1: whether all its Streams are
//   Index rowLead;                       optional, in a nest: see Array::rowLead
#pragma once

#include "f90cuda/execution.h"
#include "f90cuda/workers.h"

namespace f90cuda {

struct Layout {
  int rank = 1;
  int lanes = 1;            ///< Neighbouring iterations that a thread of a single loop takes in one access.
  int batch = 1;            ///< Iterations that a thread has in flight, to hide the latency of memory.
  bool usesWorkers = false; ///< Whether Point::worker must be below the number that the launcher allows.
  unsigned widestBlock = threadsPerBlock; ///< Less, where the rows of a block share cache lines.
  bool inOrder = false; ///< For sim: an iteration may run long unless an earlier one has told it to stop.
};

/// An iteration, counted from 0 in each loop. Neighbouring threads differ in index[0].
template <int Rank, int Lanes = 1> struct Point {
  Index index[Rank];
  Index worker;
  F90CUDA_INLINE Index operator[](int dimension) const { return index[dimension]; }
};

/// The iterations of one launch, seen as at most three dimensions.
struct Grid {
  Index count[Box::maxRank];
  Index outer;     ///< The product of count[2...].
  Index origin[3]; ///< Where this launch starts. Negative along memory, to align its warps.
  bool wide;
  int direction = 1; ///< Or -1, if the first blocks take the last iterations.
  unsigned firstBlock[3] = {};
};

/// A grid with a thread for each batch. Returns false when the launches so far have covered `grid`.
bool nextCoveringShape(const Layout &layout, Grid &grid, LaunchShape &shape, bool isFirst);
/// A grid of at most `blocks` blocks of `threads` threads, which stride over the iterations.
LaunchShape stridingShape(const Layout &layout, const Grid &grid, Index blocks, unsigned threads);
/// A step that visits all of 0...count-1 out of order.
Index scramblingStep(Index count);

template <class Body> constexpr bool hasTotals = !__is_same(typename Body::Totals, NoTotals);
template <class Body> constexpr bool strides = hasTotals<Body> || Body::layout.usesWorkers;

template <int Rank>
F90CUDA_INLINE Point<Rank> pointAt(const Grid &grid, Index x, Index y, Index z, Index worker) {
  Point<Rank> point{{x}, worker};
  if constexpr (Rank > 1) point.index[1] = y;
  if constexpr (Rank > 2) {
    for (int dimension = 2; dimension < Rank - 1; ++dimension) {
      point.index[dimension] = z % grid.count[dimension];
      z /= grid.count[dimension];
    }
    point.index[Rank - 1] = z;
  }
  return point;
}

/// Runs the iterations of a single loop from `first` on, one for each lane.
template <class Body>
F90CUDA_INLINE void runPack(const Body &body, typename Body::Totals &totals, const Grid &grid, Index first,
                            Index worker) {
  constexpr int lanes = Body::layout.lanes;
  if constexpr (lanes > 1)
    if (grid.wide && first >= 0 && first + lanes <= grid.count[0])
      return body(totals, Point<1, lanes>{{first}, worker});
  for (Index iteration = first; iteration < first + lanes; ++iteration)
    if ((lanes == 1 || iteration >= 0) && iteration < grid.count[0])
      body(totals, Point<1>{{iteration}, worker});
}

#ifdef __CUDACC__

template <class Body> F90CUDA_DEVICE void coverGrid(const Body &body, const Grid &grid) {
  constexpr Layout layout = Body::layout;
  NoTotals totals;
  const uint3 block{blockIdx.x * grid.direction + grid.firstBlock[0],
                    blockIdx.y * grid.direction + grid.firstBlock[1],
                    blockIdx.z * grid.direction + grid.firstBlock[2]};
  const Index x = static_cast<Index>(block.x) * blockDim.x + threadIdx.x;
  if constexpr (layout.rank == 1) {
    runPack(body, totals, grid, grid.origin[0] + x * layout.lanes, 0);
  } else {
    const Index y = grid.origin[1] + (block.y * blockDim.y + threadIdx.y) * layout.batch;
    const Index z = layout.rank > 2 ? grid.origin[2] + (block.z * blockDim.z + threadIdx.z) : 0;
    const Index along = grid.origin[0] + x;
    if (along < 0 || along >= grid.count[0] || z >= grid.outer) return;
    if (y + layout.batch <= grid.count[1]) {
#pragma unroll
      for (int row = 0; row < layout.batch; ++row)
        body(totals, pointAt<layout.rank>(grid, along, y + row, z, 0));
    } else if constexpr (layout.batch > 1) {
#pragma unroll 1
      for (Index row = y; row < grid.count[1]; ++row)
        body(totals, pointAt<layout.rank>(grid, along, row, z, 0));
    }
  }
}

template <class Body>
F90CUDA_DEVICE void strideOverLoop(const Body &body, typename Body::Totals &totals, const Grid &grid,
                                   Index worker) {
  constexpr Layout layout = Body::layout;
  const Index step = static_cast<Index>(gridDim.x) * blockDim.x * layout.lanes;
  Index first = grid.origin[0] + worker * layout.lanes;
  if constexpr (layout.batch > 1) {
    if (first < 0) {
      runPack(body, totals, grid, first, worker);
      first += step;
    }
    if (layout.lanes == 1 || grid.wide)
      for (; first + (layout.batch - 1) * step + layout.lanes <= grid.count[0];
           first += layout.batch * step) {
#pragma unroll
        for (int pack = 0; pack < layout.batch; ++pack)
          body(totals, Point<1, layout.lanes>{{first + pack * step}, worker});
      }
  }
#pragma unroll 1
  for (; first < grid.count[0]; first += step) runPack(body, totals, grid, first, worker);
}

template <class Body>
F90CUDA_DEVICE void strideOverNest(const Body &body, typename Body::Totals &totals, const Grid &grid,
                                   Index worker) {
  constexpr Layout layout = Body::layout;
  const Index xStep = static_cast<Index>(gridDim.x) * blockDim.x;
  const Index yStep = gridDim.y * blockDim.y;
  for (Index z = blockIdx.z * blockDim.z + threadIdx.z; z < grid.outer; z += gridDim.z * blockDim.z)
    for (Index x = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x; x < grid.count[0]; x += xStep) {
      Index y = blockIdx.y * blockDim.y + threadIdx.y;
      // The braces matter: without them, nvcc 13.0 discards the loop after the next pragma too.
      if constexpr (layout.batch > 1) {
        for (; y + (layout.batch - 1) * yStep < grid.count[1]; y += layout.batch * yStep) {
#pragma unroll
          for (int row = 0; row < layout.batch; ++row)
            body(totals, pointAt<layout.rank>(grid, x, y + row * yStep, z, worker));
        }
      }
#pragma unroll 1
      for (; y < grid.count[1]; y += yStep) body(totals, pointAt<layout.rank>(grid, x, y, z, worker));
    }
}

template <class Body>
F90CUDA_DEVICE void mapKernel(const Body &body, const Grid &grid, const Workspace &space) {
  using Totals = typename Body::Totals;
  if constexpr (strides<Body>) {
    Totals totals;
    const Index worker = static_cast<Index>(blockInGrid()) * blockThreads() + threadInBlock();
    if constexpr (Body::layout.rank == 1)
      strideOverLoop(body, totals, grid, worker);
    else
      strideOverNest(body, totals, grid, worker);
    if constexpr (hasTotals<Body>)
      mergeGrid(totals, static_cast<Totals *>(space.partials), space.arrivals,
                static_cast<Totals *>(space.result));
  } else {
    coverGrid(body, grid);
  }
}

#define F90CUDA_MAP_KERNEL(Body)                                                                             \
  extern "C" __global__ void __launch_bounds__(f90cuda::threadsPerBlock)                                     \
      Body##_kernel(const Body body, const f90cuda::Grid grid, const f90cuda::Workspace space) {             \
    f90cuda::mapKernel(body, grid, space);                                                                   \
  }

#endif

// A file may have hundreds of bodies, so they hand themselves to code that knows no types.

struct AnyTotals {
  void *value; ///< Starts as the identity.
  std::size_t bytes;
  void (*merge)(void *into, const void *other); ///< Null for NoTotals.
};

template <class Totals> AnyTotals withoutType(Totals &totals) {
  if constexpr (__is_same(Totals, NoTotals))
    return {&totals, sizeof totals, nullptr};
  else
    return {&totals, sizeof totals, [](void *into, const void *other) {
              static_cast<Totals *>(into)->merge(*static_cast<const Totals *>(other));
            }};
}

struct MapBody {
  const Layout &layout;
  void *value;
  std::size_t bytes;
  void (*simulate)(const void *body, void *totals, const Grid &grid, const Index *place, Index worker);
  Index lead = 0;
  Index rowLead = 0;
  bool wide = false;
};

void launchMap(Execution &execution, Kernel &kernel, const MapBody &body, const Index *counts,
               const Workers &workers, const AnyTotals &totals);

using NestTask = void (*)(const void *nest, void *totals, const Box &part, int worker);
void launchThreads(Execution &execution, int rank, const Index *counts, const void *nest, NestTask task,
                   const AnyTotals &totals);

/// What one thread of the GPU does at one place of the grid.
template <class Body>
__attribute__((cold)) void simulateThread(const void *opaque, void *opaqueTotals, const Grid &grid,
                                          const Index *place, Index worker) {
  const Body &body = *static_cast<const Body *>(opaque);
  auto &totals = *static_cast<typename Body::Totals *>(opaqueTotals);
  if constexpr (Body::layout.rank == 1)
    runPack(body, totals, grid, place[0], worker);
  else
    body(totals, pointAt<Body::layout.rank>(grid, place[0], place[1], place[2], worker));
}

/// Runs `body` on the execution's device. Waits only if there are totals to return.
template <class Body>
typename Body::Totals runMap(Execution &execution, Kernel &kernel, Body body,
                             const Index (&counts)[Body::layout.rank], const Workers &workers = {}) {
  typename Body::Totals totals;
  static_assert(sizeof totals <= Workspace::resultBytes);
  MapBody erased{Body::layout, &body, sizeof body, simulateThread<Body>};
  if constexpr (Body::layout.lanes > 1) {
    erased.lead = body.lead();
    erased.wide = body.alignedAt(-erased.lead);
  }
  if constexpr (requires { body.rowLead; }) erased.rowLead = body.rowLead;
  launchMap(execution, kernel, erased, counts, workers, withoutType(totals));
  return totals;
}

/// Calls `nest(totals, part, worker)` on each thread's part of the iterations, and merges the totals in
/// order. `counts` are outermost first.
template <class Totals, int Rank, class Nest>
Totals runThreads(Execution &execution, const Index (&counts)[Rank], const Nest &nest) {
  const NestTask task = [](const void *shared, void *result, const Box &part, int worker) {
    // Copies whose addresses do not escape can live in registers, whatever the loops store.
    const Nest own = *static_cast<const Nest *>(shared);
    const Box ownPart = part;
    Totals totals;
    own(totals, ownPart, worker);
    *static_cast<Totals *>(result) = totals;
  };
  Totals totals;
  launchThreads(execution, Rank, counts, &nest, task, withoutType(totals));
  return totals;
}

} // namespace f90cuda
