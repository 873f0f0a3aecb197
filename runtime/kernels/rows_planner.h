// The parts of planning rows that look at numbers only.
#pragma once

#include "f90cuda/launch/rows_job.h"

namespace f90cuda {

/// The teams for `job`, if its rows have `shape` on average, on a device that holds `blocks` blocks at once.
RowTeams chooseTeams(const RowsJob &job, UniformRows shape, Index blocks);

/// Whether the rows differ so much that `teams` would leave most threads waiting.
bool needsShares(const RowStatistics &statistics, const RowTeams &teams, Index blocks);

/// The work in each share.
Index chooseShareWork(Index totalWork, Index blocks);

} // namespace f90cuda
