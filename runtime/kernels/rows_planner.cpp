// The constants were measured with sparse products on an H100 and an H200.
#include "rows_planner.h"

#include "f90cuda/launch/parts.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace f90cuda {
namespace {

/// With more than twice this many entries each, the threads of a warp read from too many cache lines at once.
constexpr double entriesForALane = 4;
/// A team grows beyond a warp, or into more blocks, only while each thread keeps this many entries.
constexpr Index leastForALane = 8;
/// Plenty of work is done in several rounds of blocks, so that the last one is a small part of the time.
constexpr Index roundsOfTeams = 4;
constexpr Index roundsOfShares = 4;
constexpr Index leastShareWork = 256;
constexpr Index mostShares = Index{1} << 17;
constexpr Index mostSharedBytes = 48 << 10;
constexpr Index mostPieces = 65535;

int floorLog(Index value) {
  return std::bit_width(static_cast<std::uint64_t>(std::max<Index>(value, 1))) - 1;
}

} // namespace

const char *nameOf(RowSchedule schedule) {
  constexpr const char *names[] = {"auto", "thread", "warp", "entry"};
  return names[static_cast<int>(schedule)];
}

RowTeams chooseTeams(const RowsJob &job, UniformRows shape, Index blocks) {
  constexpr int logWarp = 5;
  RowTeams teams{job.rows};
  if (job.schedule == RowSchedule::Thread) return teams;

  const auto totalsBytes = static_cast<Index>(job.totalsBytes);
  if (shape.adjacent == Adjacent::Rows && job.rows > 1 && threadsPerBlock * totalsBytes <= mostSharedBytes)
    teams.adjacent = Adjacent::Rows;
  int mostLogLanes = logThreadsPerBlock;
  if (teams.adjacent == Adjacent::Rows)
    mostLogLanes -= std::min(floorLog(job.rows - 1) + 1, logWarp);
  else
    teams.logLanes = std::min(floorLog(static_cast<Index>(shape.length / entriesForALane)), logWarp);
  if (job.schedule == RowSchedule::Warp) teams.logLanes = std::max(teams.logLanes, 1);

  // Few rows get larger teams, to fill the device.
  Index wanted = std::max<Index>(blocks * threadsPerBlock / job.rows, 1);
  if (shape.length >= roundsOfTeams * wanted * 4 * leastForALane) wanted *= roundsOfTeams;
  const Index useful = std::min(wanted, shape.length / leastForALane);
  teams.logLanes = std::clamp(floorLog(useful), teams.logLanes, mostLogLanes);
  const Index room = static_cast<Index>(Workspace::partialBytes) / totalsBytes / job.rows;
  const Index pieces = std::min({useful >> teams.logLanes, room, mostPieces});
  // Joining the pieces takes a second launch, which only an idle device or a long row repays.
  const Index blocksOfTeams = partsNeeded(job.rows << teams.logLanes, threadsPerBlock);
  if (pieces > 1 && shape.length >> teams.logLanes > (blocksOfTeams < blocks ? 4 : 32) * leastForALane)
    teams.pieces = static_cast<int>(pieces);
  return teams;
}

bool needsShares(const RowStatistics &statistics, const RowTeams &teams, Index blocks) {
  const auto rows = static_cast<double>(teams.rows);
  const double mean = static_cast<double>(statistics.entries) / rows + rowOverhead;
  const double deviation =
      std::sqrt(std::max(statistics.squares / rows - std::pow(mean - rowOverhead, 2), 0.0));
  // The entries that the unluckiest thread adds, and that each would if all of the device took part.
  const double worst = static_cast<double>(statistics.longest) / (Index{teams.pieces} << teams.logLanes);
  const double fair = mean * rows / static_cast<double>(blocks * threadsPerBlock);
  if (worst <= 4 * leastForALane || static_cast<double>(statistics.longest) <= 2 * mean) return false;
  return worst > fair || deviation > 2 * mean;
}

Index chooseShareWork(Index totalWork, Index blocks) {
  const Index warps = blocks * threadsPerBlock / 32;
  const Index rounds = std::clamp<Index>(totalWork / (warps * 2 * leastShareWork), 1, roundsOfShares);
  const Index work = partsNeeded(totalWork, std::min(rounds * warps, mostShares));
  return partsNeeded(std::max(work, leastShareWork), 128) * 128;
}

} // namespace f90cuda
