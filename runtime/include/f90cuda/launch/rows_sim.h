// rows.h on sim: the plan that a small GPU would follow, run in a scrambled order.
#pragma once

#include "f90cuda/launch/parts.h"
#include "f90cuda/launch/rows_job.h"

namespace f90cuda {

template <class Body>
__attribute__((cold)) RowStatistics measureRowsOnSim(const void *body, Index rows, Index *work) {
  RowStatistics statistics;
  for (Index row = 0; row < rows; ++row) measureRow(*static_cast<const Body *>(body), row, statistics, work);
  return statistics;
}

template <class Body>
__attribute__((cold, noinline)) typename Body::Totals
simulateTeam(const Body &body, const typename Body::Row &state, Index first, Index end, Index lanes) {
  typename Body::Totals totals;
  for (Index lane = end - first < lanes ? end - first : lanes; lane-- > 0;) {
    typename Body::Totals own;
    for (Index k = first + lane; k < end; k += lanes) body.entry(state, k, own);
    totals.merge(own);
  }
  return totals;
}

template <class Body> void simulateShare(const Body &body, const RowPlan &plan, Index share) {
  using Totals = typename Body::Totals;
  constexpr Index lanes = 4;
  const RowBoundary from = plan.shares.boundaries[share], to = plan.shares.boundaries[share + 1];
  for (Index row = to.entry > 0 ? to.row : to.row - 1; row >= from.row; --row) {
    typename Body::Row state;
    const Index first = row == from.row ? from.entry : 0, length = body.begin(row, state);
    const Totals totals =
        simulateTeam(body, state, first, row == to.row && to.entry < length ? to.entry : length, lanes);
    if (first == 0 && row != to.row)
      body.end(state, totals);
    else
      static_cast<Totals *>(first == 0 ? plan.pieces.starts : plan.pieces.rests)[share] = totals;
  }
}

template <class Body>
__attribute__((cold, noinline)) void simulateRows(const Body &body, const RowPlan &plan) {
  using Totals = typename Body::Totals;
  if (plan.shares.count == 0) {
    forEachScrambled(plan.teams.rows, [&](Index row) {
      typename Body::Row state;
      const Index length = body.begin(row, state);
      body.end(state, simulateTeam(body, state, 0, length, plan.choice().threadsPerRow));
    });
    return;
  }
  forEachScrambled(plan.shares.count, [&](Index share) { simulateShare(body, plan, share); });
  forEachScrambled(plan.pieces.cutCount, [&](Index number) {
    const CutRow cut = plan.pieces[static_cast<int>(number)];
    Totals totals = static_cast<const Totals *>(plan.pieces.starts)[cut.first];
    for (int piece = cut.last; piece > cut.first; --piece)
      totals.merge(static_cast<const Totals *>(plan.pieces.rests)[piece]);
    typename Body::Row state;
    body.begin(cut.row, state);
    body.end(state, totals);
  });
}

} // namespace f90cuda
