// How a GPU's threads share the iterations of a loop nest. f90cuda/map.h describes the Body.
#pragma once

#include "f90cuda/abi/kernel.h"
#include "f90cuda/device/workers.h"

namespace f90cuda {

struct Layout {
  int rank = 1;
  int lanes = 1;            ///< Neighbouring iterations that a thread of a single loop takes in one access.
  int batch = 1;            ///< Iterations that a thread has in flight, to hide the latency of memory.
  bool usesWorkers = false; ///< Whether Point::worker must be below the number that the launcher allows.
  unsigned widestBlock = threadsPerBlock; ///< Less, where the rows of a block share cache lines.
  bool runsLong = false; ///< An iteration holds a long loop, so even a few should reach every multiprocessor.
  bool diverges = false; ///< The data ends such a loop, so a warp waits for its slowest thread.
  bool inOrder = false;  ///< For sim: an iteration may run long unless an earlier one has told it to stop.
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
  unsigned spread = 1; ///< For long iterations: only one thread in so many takes any.
};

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

/// Numbers all iterations in one sequence, so that no worker is idle at the end of a row.
template <class Body>
F90CUDA_DEVICE void strideOverLongIterations(const Body &body, typename Body::Totals &totals,
                                             const Grid &grid) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread % grid.spread != 0) return;
  const Index worker = thread / grid.spread;
  const Index iterations = grid.count[0] * grid.count[1] * grid.outer;
#pragma unroll 1
  for (Index flat = worker; flat < iterations; flat += gridDim.x * blockDim.x / grid.spread) {
    const Index row = Body::layout.rank > 1 ? flat / grid.count[0] : 0;
    body(totals, pointAt<Body::layout.rank>(grid, flat - row * grid.count[0], row % grid.count[1],
                                            row / grid.count[1], worker));
  }
}

template <class Body>
F90CUDA_DEVICE void strideOverGrid(const Body &body, typename Body::Totals &totals, const Grid &grid) {
  const Index worker = static_cast<Index>(blockInGrid()) * blockThreads() + threadInBlock();
  if constexpr (Body::layout.runsLong)
    strideOverLongIterations(body, totals, grid);
  else if constexpr (Body::layout.rank == 1)
    strideOverLoop(body, totals, grid, worker);
  else
    strideOverNest(body, totals, grid, worker);
}

template <class Body>
F90CUDA_DEVICE void mapKernel(const Body &body, const Grid &grid, const Workspace &space) {
  using Totals = typename Body::Totals;
  if constexpr (strides<Body>) {
    Totals totals;
    strideOverGrid(body, totals, grid);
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

} // namespace f90cuda
