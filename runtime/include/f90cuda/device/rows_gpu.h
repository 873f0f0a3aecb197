// The GPU kernels of rows.h.
#pragma once

#include "f90cuda/abi/kernel.h"
#include "f90cuda/device/parts.h"
#include "f90cuda/device/rows_plan.h"

namespace f90cuda {

/// The entries that a thread has in flight, to hide the latency of memory.
constexpr int entriesInFlight = 4;

#ifdef __CUDACC__

/// Adds entries first, first + step, ... below `end`. Unrolling the tail speeds up the small kernels, but
/// makes the large one for shares run out of registers.
template <bool UnrollTail, class Body>
F90CUDA_DEVICE void addEntries(const Body &body, const typename Body::Row &state, Index first, Index end,
                               int step, typename Body::Totals &totals) {
  Index k = first;
#pragma unroll 1
  for (; k + (entriesInFlight - 1) * step < end; k += entriesInFlight * step) {
#pragma unroll
    for (int entry = 0; entry < entriesInFlight; ++entry) body.entry(state, k + entry * step, totals);
  }
  if constexpr (UnrollTail) {
    static_assert(entriesInFlight == 4);
    if (k + step < end) {
      body.entry(state, k, totals);
      body.entry(state, k + step, totals);
      k += 2 * step;
    }
    if (k < end) body.entry(state, k, totals);
  } else {
#pragma unroll 1
    for (; k < end; k += step) body.entry(state, k, totals);
  }
}

template <class Body>
F90CUDA_DEVICE void measureRowsKernel(const Body &body, Index rows, Index *work, const Workspace &space) {
  RowStatistics statistics;
  const Index step = static_cast<Index>(gridDim.x) * threadsPerBlock;
  for (Index row = blockIdx.x * threadsPerBlock + threadIdx.x; row < rows; row += step)
    measureRow(body, row, statistics, work);
  mergeGrid(statistics, static_cast<RowStatistics *>(space.partials), space.arrivals,
            static_cast<RowStatistics *>(space.result));
}

template <class Body> F90CUDA_DEVICE void threadRowsKernel(const Body &body, Index rows) {
  const Index row = static_cast<Index>(blockIdx.x) * threadsPerBlock + threadIdx.x;
  if (row >= rows) return;
  typename Body::Row state;
  typename Body::Totals totals;
  addEntries<true>(body, state, 0, body.begin(row, state), 1, totals);
  body.end(state, totals);
}

/// Merges each team's totals into its lane 0. The whole block must call it.
template <class Totals> F90CUDA_DEVICE void mergeTeam(Totals &totals, const RowTeams &teams, int lane) {
  extern __shared__ __align__(16) unsigned char dynamicShared[];
  auto *shared = reinterpret_cast<Totals *>(dynamicShared);
  const bool inWarps = teams.adjacent == Adjacent::Entries;
  const int lanes = 1 << teams.logLanes;
  if (inWarps) mergeWarp(totals, min(lanes, 32));
  const int members = inWarps ? lanes / 32 : lanes;
  if (members <= 1) return;
  const unsigned slot = inWarps ? threadIdx.x / 32 : threadIdx.x;
  const unsigned stride = inWarps ? 1 : threadsPerBlock >> teams.logLanes;
  if (!inWarps || threadIdx.x % 32 == 0) shared[slot] = totals;
  __syncthreads();
  if (lane != 0) return;
#pragma unroll 1
  for (int member = 1; member < members; ++member) totals.merge(shared[slot + member * stride]);
}

template <class Body>
F90CUDA_DEVICE void teamRowsKernel(const Body &body, const RowTeams &teams, const RowPieces &pieces) {
  using Totals = typename Body::Totals;
  const int logTeams = logThreadsPerBlock - teams.logLanes;
  const bool inWarps = teams.adjacent == Adjacent::Entries;
  const int lane = inWarps ? threadIdx.x & ((1 << teams.logLanes) - 1) : threadIdx.x >> logTeams;
  const int team = inWarps ? threadIdx.x >> teams.logLanes : threadIdx.x & ((1 << logTeams) - 1);
  const Index row = (static_cast<Index>(blockIdx.x) << logTeams) + team;
  typename Body::Row state;
  Totals totals;
  // Pieces interleave, so that the whole grid moves through memory together.
  if (row < teams.rows)
    addEntries<true>(body, state, (blockIdx.y << teams.logLanes) + lane, body.begin(row, state),
                     teams.pieces << teams.logLanes, totals);
  mergeTeam(totals, teams, lane);
  if (lane != 0 || row >= teams.rows) return;
  if (teams.pieces == 1)
    body.end(state, totals);
  else
    static_cast<Totals *>(pieces.rests)[row * teams.pieces + blockIdx.y] = totals;
}

/// The whole warp reduces as much of a row as lies in its share.
template <class Body>
F90CUDA_DEVICE void reduceWithWarp(const Body &body, Index row, const RowShares &shares, int share,
                                   const RowPieces &pieces) {
  using Totals = typename Body::Totals;
  const RowBoundary from = shares.boundaries[share], to = shares.boundaries[share + 1];
  const Index first = row == from.row ? from.entry : 0;
  typename Body::Row state;
  Totals totals;
  const Index length = body.begin(row, state);
  addEntries<false>(body, state, first + threadIdx.x % 32,
                    row == to.row && to.entry < length ? to.entry : length, 32, totals);
  mergeWarp(totals);
  if (threadIdx.x % 32 != 0) return;
  if (first == 0 && row != to.row)
    body.end(state, totals);
  else
    static_cast<Totals *>(first == 0 ? pieces.starts : pieces.rests)[share] = totals;
}

/// A warp splits into teams that suit the mean row of its share, and joins up for rows that are far longer.
template <class Body>
F90CUDA_DEVICE void shareRowsKernel(const Body &body, const RowShares &shares, const RowPieces &pieces) {
  constexpr int mostForALane = 4 * entriesInFlight;
  const int share = blockIdx.x * (threadsPerBlock / 32) + threadIdx.x / 32;
  if (share >= shares.count) return;
  const RowBoundary from = shares.boundaries[share], to = shares.boundaries[share + 1];
  const int rows = static_cast<int>(to.row - from.row) + (to.entry > 0);
  if (rows == 0) return;
  const int cutFirst = from.entry > 0 ? 0 : -1, cutLast = to.entry > 0 ? rows - 1 : -1;
  const int meanLength = shares.work / rows - rowOverhead;
  const int logLanes = min(31 - __clz(max((meanLength + 1) / entriesInFlight, 1)), 5);
  const int lane = threadIdx.x & ((1 << logLanes) - 1);
#pragma unroll 1
  for (int first = 0; first < rows; first += 32 >> logLanes) {
    const int row = first + (threadIdx.x % 32 >> logLanes);
    typename Body::Row state;
    typename Body::Totals totals;
    const Index length = row < rows ? body.begin(from.row + row, state) : 0;
    const bool needsWarp = length > mostForALane << logLanes || row == cutFirst || row == cutLast;
    if (!needsWarp) addEntries<false>(body, state, lane, length, 1 << logLanes, totals);
    mergeWarp(totals, 1 << logLanes);
    if (lane == 0 && row < rows && !needsWarp) body.end(state, totals);
#pragma unroll 1
    for (unsigned left = __ballot_sync(~0U, needsWarp && lane == 0); left != 0; left &= left - 1)
      reduceWithWarp(body, from.row + first + ((__ffs(left) - 1) >> logLanes), shares, share, pieces);
  }
}

/// Ends the rows that were cut: with a warp each, or a block for one of many pieces.
template <class Body> F90CUDA_DEVICE void joinRowsKernel(const Body &body, const RowPieces &pieces) {
  using Totals = typename Body::Totals;
  constexpr int mostForAWarp = 128;
  unsigned turn = 0;
#pragma unroll 1
  for (int number = blockIdx.x; number < pieces.cutCount; number += gridDim.x, ++turn) {
    const CutRow cut = pieces[number];
    const bool needsBlock = cut.last - cut.first > mostForAWarp;
    if (!needsBlock && turn % (threadsPerBlock / 32) != threadIdx.x / 32) continue;
    const int lanes = needsBlock ? threadsPerBlock : 32, lane = threadIdx.x & (lanes - 1);
    Totals totals;
    if (lane == 0) totals = static_cast<const Totals *>(pieces.starts)[cut.first];
#pragma unroll 8
    for (int piece = cut.first + 1 + lane; piece <= cut.last; piece += lanes)
      totals.merge(static_cast<const Totals *>(pieces.rests)[piece]);
    if (needsBlock)
      mergeBlock(totals);
    else
      mergeWarp(totals);
    if (lane != 0) continue;
    typename Body::Row state;
    body.begin(cut.row, state);
    body.end(state, totals);
  }
}

#define F90CUDA_UNIFORM_ROWS_KERNELS(Body)                                                                   \
  F90CUDA_KERNEL Body##_thread(const Body body, const f90cuda::Index rows) {                                 \
    f90cuda::threadRowsKernel(body, rows);                                                                   \
  }                                                                                                          \
  F90CUDA_KERNEL Body##_team(const Body body, const f90cuda::RowTeams teams,                                 \
                             const f90cuda::RowPieces pieces) {                                              \
    f90cuda::teamRowsKernel(body, teams, pieces);                                                            \
  }                                                                                                          \
  F90CUDA_KERNEL Body##_join(const Body body, const f90cuda::RowPieces pieces) {                             \
    f90cuda::joinRowsKernel(body, pieces);                                                                   \
  }

#define F90CUDA_ROWS_KERNELS(Body)                                                                           \
  F90CUDA_UNIFORM_ROWS_KERNELS(Body)                                                                         \
  F90CUDA_KERNEL Body##_measure(const Body body, const f90cuda::Index rows, f90cuda::Index *work,            \
                                const f90cuda::Workspace space) {                                            \
    f90cuda::measureRowsKernel(body, rows, work, space);                                                     \
  }                                                                                                          \
  F90CUDA_KERNEL Body##_share(const Body body, const f90cuda::RowShares shares,                              \
                              const f90cuda::RowPieces pieces) {                                             \
    f90cuda::shareRowsKernel(body, shares, pieces);                                                          \
  }

#endif

} // namespace f90cuda
