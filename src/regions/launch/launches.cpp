#include "regions/launch/launches.h"

#include "analysis/hull.h"
#include "analysis/intervals.h"
#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

void boundTrips(const Kernel &kernel, Launch &launch) {
  IntervalScope scope;
  scope.isKnown = [&](const ExprPtr &expr) {
    return std::ranges::none_of(kernel.band,
                                [&](const BandLoop &loop) { return mentions(expr, loop.range.index); });
  };
  for (std::size_t level = 0; level < kernel.band.size(); ++level) {
    const Range &range = kernel.band[level].range;
    const IntervalRange bounds = scope.boundsOf(range);
    if (!kernel.band[level].rectangular)
      launch.mostTrips[level] = {bounds, scope.boundsOf({nullptr, integer(0), spanOf(range), range.step})};
    scope.indices[range.index] = {.op = IntervalExpr::Op::Loop,
                                  .args = {bounds.first, bounds.last, bounds.step}};
  }
}

/// Whether each subscript rises with a loop of its own, the fastest first.
bool followsTheLoops(const ExprPtr &element, const Kernel &kernel) {
  if (element->op != Op::Index || element->args.size() != kernel.band.size() + 1) return false;
  for (std::size_t dimension = 0; dimension < kernel.band.size(); ++dimension) {
    const ExprPtr &subscript = element->args[dimension + 1];
    for (std::size_t axis = 0; axis < kernel.band.size(); ++axis) {
      const Range &range = kernel.band[kernel.fastestFirst[axis]].range;
      if (constantOf(range.step) != 1 || readsArray(subscript) ||
          constantOf(slope(subscript, range.index)) != (axis == dimension ? 1 : 0))
        return false;
    }
  }
  return true;
}

std::optional<CopyBack> copyBackBy(const Kernel &kernel, const HostView &host) {
  const auto *copy = kernel.body.size() == 1 ? kernel.body[0].as<Assign>() : nullptr;
  if (!copy || kernel.relay || !kernel.schedule.is<DeviceMap>() || !kernel.isAllParallel() ||
      !kernel.isRectangular() || !followsTheLoops(copy->target, kernel) ||
      !followsTheLoops(copy->value, kernel))
    return std::nullopt;
  const CopyBack arrays{rootOf(copy->target), rootOf(copy->value)};
  const bool isCopyBack = copy->target->type == copy->value->type && host.has(arrays.target) &&
                          !host.hasPatches() && arrays.temporary->storage == Storage::Temporary;
  return isCopyBack ? std::optional(arrays) : std::nullopt;
}

} // namespace

void completeLaunches(Plan &plan, const HostView &host) {
  for (Sequence *sequence : {&plan.device, &plan.cpu})
    modify(sequence->steps, [&](Step &step) {
      if (auto *launch = step.as<Launch>()) boundTrips(plan.kernels[launch->kernel], *launch);
    });
  if (auto *last = plan.device.steps.empty() ? nullptr : plan.device.steps.back().as<Launch>())
    last->copyBack = copyBackBy(plan.kernels[last->kernel], host);
}

} // namespace f90cuda::regions
