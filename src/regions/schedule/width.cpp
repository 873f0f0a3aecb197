#include "regions/schedule/width.h"

#include "analysis/cost.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

ExprPtr workOf(const Body &body, const Changes &inRegion) {
  return estimateWork(body, [&](const ExprPtr &expr) { return inRegion.isPrecomputable(expr); });
}

void measure(const Kernel &kernel, const Changes &inRegion, Plan &plan) {
  const bool sharesRows = kernel.schedule.is<Rows>();
  ExprPtr iterations = integer(sharesRows ? fewIterations : 1);
  for (const BandLoop &loop : kernel.band | std::views::reverse)
    if (const ExprPtr trips = tripCount(loop.range); loop.parallel)
      iterations = iterations * (inRegion.isPrecomputable(trips) ? trips : integer(fewIterations));
  plan.parallelism = maximum(plan.parallelism, iterations);
  if (sharesRows || !hasLongLoop(kernel.body)) return;
  Body first = kernel.body;
  for (const BandLoop &loop : kernel.band | std::views::reverse)
    substitute(first, loop.range.index, loop.range.first);
  const ExprPtr innerTrips =
      binary(Op::Divide, workOf(first, inRegion), integer(operationsOf(kernel.body) + 1));
  const ExprPtr needed =
      minimum(binary(Op::Divide, innerTrips, integer(innerTripsPerThread)), integer(threadsThatFillAGpu));
  plan.wideEnough = binary(Op::And, plan.wideEnough, binary(Op::GreaterEqual, iterations, needed));
}

} // namespace

void measureWidth(Plan &plan, const Body &body) {
  const Changes changes(body);
  plan.parallelism = integer(2);
  plan.wideEnough = logical(true);
  for (const Kernel *kernel : plan.launchesIn(plan.device.steps))
    if (kernel) measure(*kernel, changes, plan);
  walk(body, [&](const Stmt &stmt) {
    if (const auto *call = stmt.as<LibraryCall>())
      plan.parallelism = maximum(plan.parallelism, workOf(call->loops, changes));
  });
}

} // namespace f90cuda::regions
