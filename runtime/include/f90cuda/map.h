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
#include "f90cuda/reduce.h"

namespace f90cuda {

struct Layout {
  int rank = 1;
  int lanes = 1;            ///< Neighbouring iterations that a thread of a single loop takes in one access.
  int batch = 1;            ///< Iterations that a thread has in flight, to hide the latency of memory.
  bool usesWorkers = false; ///< Whether Point::worker must be below the number that the launcher allows.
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
};

/// A grid with a thread for each batch. Returns false when the launches so far have covered `grid`.
bool nextCoveringShape(const Layout &layout, Grid &grid, LaunchShape &shape, bool isFirst);
/// A grid of at most `blocks` blocks of `threads` threads, which stride over the iterations.
LaunchShape stridingShape(const Layout &layout, const Grid &grid, Index blocks, unsigned threads);
/// A step that visits all of 0...count-1 out of order.
Index scramblingStep(Index count);

constexpr unsigned threadsPerBlock = 256;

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
  const Index x = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
  if constexpr (layout.rank == 1) {
    runPack(body, totals, grid, grid.origin[0] + x * layout.lanes, 0);
  } else {
    const Index y = grid.origin[1] + (blockIdx.y * blockDim.y + threadIdx.y) * layout.batch;
    const Index z = layout.rank > 2 ? grid.origin[2] + (blockIdx.z * blockDim.z + threadIdx.z) : 0;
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

/// The same body as the GPU's, in an order that shows up a wrong claim of independence.
template <class Body>
__attribute__((cold, noinline)) typename Body::Totals simulate(const Body &body, const Grid &grid,
                                                               Index workers) {
  constexpr Layout layout = Body::layout;
  const Index across = (grid.count[0] - grid.origin[0] + layout.lanes - 1) / layout.lanes;
  const Index total = across * grid.count[1] * grid.outer;
  const Index step = scramblingStep(total);
  typename Body::Totals parts[3];
  Index item = total - 1;
  for (Index done = 0; done < total; ++done, item = (item + step) % total) {
    if constexpr (layout.rank == 1) {
      runPack(body, parts[done % 3], grid, grid.origin[0] + item * layout.lanes, done % workers);
    } else {
      const Index row = item / across;
      body(parts[done % 3], pointAt<layout.rank>(grid, item % across, row % grid.count[1],
                                                 row / grid.count[1], done % workers));
    }
  }
  parts[2].merge(parts[0]);
  parts[2].merge(parts[1]);
  return parts[2];
}

/// Runs `body` on the execution's device. Waits only if there are totals to return. `workers` is a multiple
/// of threadsPerBlock on a GPU.
template <class Body>
typename Body::Totals runMap(Execution &execution, Kernel &kernel, Body body,
                             const Index (&counts)[Body::layout.rank], Index workers = INT32_MAX) {
  using Totals = typename Body::Totals;
  static constexpr Layout layout = Body::layout;
  static_assert(sizeof(Totals) <= Workspace::resultBytes);
  Grid grid{{1, 1}, 1, {}, false};
  for (int dimension = 0; dimension < layout.rank; ++dimension) {
    if (counts[dimension] <= 0) return {};
    grid.count[dimension] = counts[dimension];
    if (dimension >= 2) grid.outer *= counts[dimension];
  }
  if constexpr (layout.lanes > 1) {
    grid.origin[0] = -body.lead();
    grid.wide = body.alignedAt(grid.origin[0]);
  }
  if (execution.place() == Place::Sim) return simulate(body, grid, workers);

  Workspace space{};
  void *arguments[] = {&body, &grid, &space};
  if constexpr (strides<Body>) {
    Index blocks = execution.residentBlocks(kernel, threadsPerBlock);
    if (blocks > workers / threadsPerBlock) blocks = workers / threadsPerBlock;
    if (blocks * sizeof(Totals) > Workspace::partialBytes) blocks = Workspace::partialBytes / sizeof(Totals);
    if constexpr (hasTotals<Body>) space = execution.workspace();
    execution.launch(kernel, stridingShape(layout, grid, blocks, threadsPerBlock), arguments);
    if constexpr (hasTotals<Body>) {
      execution.wait();
      return *static_cast<const Totals *>(space.result);
    }
  } else {
    // Short rows would lose more to idle threads than they gain.
    if constexpr (requires { body.rowLead; })
      if (grid.count[0] >= threadsPerBlock) grid.origin[0] = -body.rowLead;
    LaunchShape shape;
    for (bool isFirst = true; nextCoveringShape(layout, grid, shape, isFirst); isFirst = false)
      execution.launch(kernel, shape, arguments);
  }
  return {};
}

/// Calls `nest(totals, part, worker)` on each thread's part of the iterations, and merges the totals in
/// order. `counts` are outermost first.
template <class Totals, int Rank, class Nest>
Totals runThreads(Execution &execution, const Index (&counts)[Rank], const Nest &nest) {
  Box box{Rank};
  for (int dimension = 0; dimension < Rank; ++dimension) {
    if (counts[dimension] <= 0) return {};
    box.end[dimension] = counts[dimension];
  }
  const int threads = execution.threads();
  struct Context {
    const Nest &nest;
    Totals *parts;
  } context{nest, static_cast<Totals *>(__builtin_alloca(threads * sizeof(Totals)))};
  for (int part = 0; part < threads; ++part) context.parts[part] = {};
  execution.parallel(
      box,
      [](void *opaque, const Box &part, int worker) {
        const auto &shared = *static_cast<const Context *>(opaque);
        // Copies whose addresses do not escape can live in registers, whatever the loops store.
        const Nest own = shared.nest;
        const Box ownPart = part;
        Totals totals;
        own(totals, ownPart, worker);
        shared.parts[worker] = totals;
      },
      &context);
  for (int part = 1; part < threads; ++part) context.parts[0].merge(context.parts[part]);
  return context.parts[0];
}

} // namespace f90cuda
