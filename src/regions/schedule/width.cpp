#include "regions/schedule/width.h"

#include "analysis/cost.h"
#include "analysis/scalars.h"
#include "analysis/work.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

ExprPtr workOf(const Body &body, const Changes &inRegion) {
  return estimateWork(body, [&](const ExprPtr &expr) { return inRegion.isPrecomputable(expr); });
}

/// The innermost loops that pass a scalar from trip to trip, which no region inside the nest could take.
Body recurrencesIn(const Body &body) {
  Body found;
  for (const Stmt &stmt : body)
    if (const auto *loop = stmt.as<Do>();
        loop && !isShort(stmt) && !hasLongLoop(loop->body) &&
        !classifyScalars(loop->body, Changes(stmt), {}, true).carried.empty())
      found.push_back(stmt);
  return found;
}

/// `isRun` says when the launcher takes this kernel.
void measure(const Kernel &kernel, const ExprPtr &isRun, const Changes &inRegion, Plan &plan) {
  const bool sharesRows = kernel.schedule.is<Rows>();
  ExprPtr iterations = integer(sharesRows ? fewIterations : 1);
  for (const BandLoop &loop : kernel.band | std::views::reverse)
    if (const ExprPtr trips = tripCount(loop.range); loop.parallel)
      iterations = iterations * (inRegion.isPrecomputable(trips) ? trips : integer(fewIterations));
  if (kernel.schedule.is<Fronts>()) iterations = binary(Op::Divide, iterations, diagonalsOf(kernel));
  if (const auto *teams = kernel.schedule.as<Teams>())
    iterations = maximum(iterations, minimum(iterations * minimum(teams->width, integer(largestTeam)),
                                             integer(threadsThatFillAGpu)));
  plan.parallelism = maximum(plan.parallelism, select(isRun, iterations, integer(0)));
  if (sharesRows || kernel.schedule.is<Levels>() || !hasLongLoop(kernel.body)) return;
  Body first = kernel.body;
  for (const BandLoop &loop : kernel.band | std::views::reverse)
    substitute(first, loop.range.index, loop.range.first);
  const ExprPtr innerTrips =
      binary(Op::Divide, workOf(first, inRegion), integer(operationsOf(kernel.body) + 1));
  const ExprPtr needed =
      minimum(binary(Op::Divide, innerTrips, integer(innerTripsPerThread)), integer(threadsThatFillAGpu));
  ExprPtr isWide = binary(Op::GreaterEqual, iterations, needed);
  if (const Body serial = recurrencesIn(first); !serial.empty())
    isWide = binary(Op::Or, isWide,
                    binary(Op::GreaterEqual, workOf(serial, inRegion) * integer(leastInnerGain),
                           workOf(first, inRegion)));
  plan.wideEnough = binary(Op::And, plan.wideEnough, binary(Op::Or, logicalNot(isRun), isWide));
}

} // namespace

void measureWidth(Plan &plan, const Body &body) {
  const Changes changes(body);
  plan.parallelism = integer(2);
  plan.wideEnough = logical(true);
  ExprPtr isRun = logical(true);
  for (const Kernel *kernel : plan.launchesIn(plan.device.steps)) {
    if (!kernel) continue;
    const auto *teams = kernel->schedule.as<Teams>();
    measure(*kernel, teams ? teams->isChosen : isRun, changes, plan);
    isRun = teams && constantOf(teams->isChosen) != 1 ? logicalNot(teams->isChosen) : logical(true);
  }
  walk(body, [&](const Stmt &stmt) {
    if (const auto *call = stmt.as<LibraryCall>())
      plan.parallelism = maximum(plan.parallelism, workOf(call->loops, changes));
  });
}

} // namespace f90cuda::regions
