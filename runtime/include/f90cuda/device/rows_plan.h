// How the rows of a nested reduction are spread over a device. See f90cuda/rows.h.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda {

enum class RowSchedule : std::uint8_t {
  Auto,
  Thread, ///< One thread a row.
  Warp,   ///< One team a row: part of a warp, a warp, a block or several blocks.
  Entry,  ///< Equal shares of the entries, whatever the rows.
};

struct RowChoice {
  RowSchedule schedule = RowSchedule::Thread;
  Index threadsPerRow = 1; ///< 0 where that varies.
};

/// Which neighbours are next to each other in memory: Entries in `sum(a, dim=1)`, Rows in `sum(a, dim=2)`.
enum class Adjacent : std::uint8_t { Entries, Rows };

struct UniformRows {
  Index length;
  Adjacent adjacent = Adjacent::Entries;
};

struct RowStatistics {
  Index entries = 0;
  Index longest = 0;
  double squares = 0; ///< The sum of the squared lengths.

  F90CUDA_INLINE void merge(const RowStatistics &other) {
    entries += other.entries;
    longest = other.longest > longest ? other.longest : longest;
    squares += other.squares;
  }
};

/// What beginning and ending a row cost, in entries.
constexpr Index rowOverhead = 2;

/// Counts one row. `work`, unless it is null, gets each row's cost.
template <class Body>
F90CUDA_INLINE void measureRow(const Body &body, Index row, RowStatistics &statistics, Index *work) {
  typename Body::Row state;
  const Index trips = body.begin(row, state);
  const Index length = trips > 0 ? trips : 0;
  statistics.merge({length, length, static_cast<double>(length) * static_cast<double>(length)});
  if (work != nullptr) work[row] = length + rowOverhead;
}

/// The Thread and Warp schedules: each row gets `1 << logLanes` threads in each of `pieces` blocks.
struct RowTeams {
  Index rows = 0;
  int logLanes = 0;
  int pieces = 1;
  Adjacent adjacent = Adjacent::Entries; ///< What neighbouring threads differ in.
};

/// Where a share starts. Only a long row is cut; `entry` is 0 otherwise.
struct RowBoundary {
  Index row;
  Index entry;
};

/// The Entry schedule: a warp for each share.
struct RowShares {
  const RowBoundary *boundaries = nullptr; ///< One more than there are shares.
  int count = 0;
  int work = 0; ///< In a share, give or take a row that is not cut.
};

/// A row that was cut, and the numbers of its first and last pieces.
struct CutRow {
  Index row;
  int first;
  int last;
};

/// The totals of the pieces of cut rows. A share can hold both the end of one row and the start of another.
struct RowPieces {
  void *starts = nullptr;
  void *rests = nullptr;
  const CutRow *cut = nullptr; ///< Null if every row is cut into `each` pieces.
  int cutCount = 0;
  int each = 0;

  F90CUDA_INLINE CutRow operator[](int number) const {
    return cut != nullptr ? cut[number] : CutRow{number, number * each, number * each + each - 1};
  }
};

struct RowPlan {
  RowTeams teams;
  RowShares shares; ///< Used instead of the teams if there are any.
  RowPieces pieces;

  RowChoice choice() const {
    if (shares.count > 0) return {RowSchedule::Entry, 0};
    const Index threads = Index{teams.pieces} << teams.logLanes;
    return {threads == 1 ? RowSchedule::Thread : RowSchedule::Warp, threads};
  }
};

} // namespace f90cuda
