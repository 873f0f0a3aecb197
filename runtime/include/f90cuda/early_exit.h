// Loops that may end early: searches on CPU threads, and what a launcher remembers of the trips that were
// made. Those are counts, which are the same on every run.
#pragma once

#include "f90cuda/launch/map.h"

namespace f90cuda {

/// Of an inner loop: a static object of its launcher.
class TripHistory {
public:
  double typical() const { return mean_; }
  double typical(double limit) const { return mean_ < limit ? mean_ : limit; }
  void record(Index starts, Index trips) {
    if (starts > 0) mean_ = static_cast<double>(trips) / static_cast<double>(starts);
  }

private:
  double mean_ = 4; ///< Low at first: too much work would send a region where it loses.
};

/// Like runThreads, but in pieces that grow by half, in the order of the loops, until `Totals::isDecided()`.
/// Sets `share` to the part of the iterations that it ran.
template <class Totals, int Rank, class Nest>
Totals runSearch(Execution &execution, const Index (&counts)[Rank], const Nest &nest, double &share) {
  constexpr Index firstPiece = 32;
  constexpr Index leastForThreads = 1 << 15;
  Totals totals;
  double all = 1;
  Box piece{Rank};
  for (int loop = 0; loop < Rank; ++loop) {
    if (counts[loop] <= 0) return totals;
    all *= static_cast<double>(counts[loop]);
    piece.end[loop] = 1;
  }
  const auto runPiece = [nest, &piece](Totals &own, Box part, int worker) {
    for (int loop = 0; loop < Rank; ++loop) {
      part.begin[loop] += piece.begin[loop];
      part.end[loop] += piece.begin[loop];
    }
    nest(own, part, worker);
  };
  Index done = 0;
  // First along the innermost loop, then along the next one, whose first trip that was, and so on.
  for (int loop = Rank - 1; loop >= 0 && !totals.isDecided(); --loop) {
    const Index inEachTrip = done > 0 ? done : 1;
    for (Index next = done > 0 ? 1 : 0; next < counts[loop] && !totals.isDecided(); next = piece.end[loop]) {
      const Index end = next + (done / 2 + firstPiece) / inEachTrip + 1;
      piece.begin[loop] = next;
      piece.end[loop] = end < counts[loop] ? end : counts[loop];
      Box fromZero{Rank};
      Index sizes[Rank];
      for (int other = 0; other < Rank; ++other)
        fromZero.end[other] = sizes[other] = piece.end[other] - piece.begin[other];
      const Index size = sizes[loop] * inEachTrip;
      if (size < leastForThreads)
        runPiece(totals, fromZero, 0);
      else
        totals.merge(runThreads<Totals>(execution, sizes, runPiece));
      done += size;
    }
    piece.begin[loop] = 0;
    piece.end[loop] = counts[loop];
  }
  share = static_cast<double>(done) / all;
  return totals;
}

} // namespace f90cuda
