#include "regions/launch/tuning.h"

#include "analysis/cost.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether the index only ever appears in the sums that make up subscripts.
bool onlySubscripts(const ExprPtr &expr, const Variable *index, bool inSubscript) {
  if (expr->op == Op::Variable) return inSubscript || expr->variable != index;
  const bool isLinear =
      expr->type.isInteger() && (expr->op == Op::Add || expr->op == Op::Subtract || expr->op == Op::Convert);
  return std::ranges::all_of(expr->args, [&](const ExprPtr &arg) {
    return onlySubscripts(arg, index, expr->op == Op::Index || (inSubscript && isLinear));
  });
}

VariableSet wideIndicesOf(const Kernel &kernel) {
  VariableSet indices;
  if (!kernel.isRectangular()) return indices;
  for (const BandLoop &loop : kernel.band) {
    bool isWide = loop.parallel;
    walk(kernel.body, [&](const Stmt &stmt) {
      forEachExpr(stmt, [&](const ExprPtr &expr) {
        isWide = isWide && onlySubscripts(expr, loop.range.index, false);
      });
    });
    if (isWide) indices.insert(loop.range.index);
  }
  return indices;
}

bool gainsFromNarrowOffsets(const Kernel &kernel) {
  const auto needsOffset = [&](const Access &access) {
    return access.array()->rank() > 1 && !has(kernel.privateArrays, access.array());
  };
  return !hasLongLoop(kernel.body) &&
         std::ranges::count_if(accessesIn(kernel.body), needsOffset) >= manyAccesses;
}

/// Whether one of the program's arrays may be so large that the launcher must not decline for it.
bool mayNeedWideOffsets(const Kernel &kernel, const HostView &host) {
  return std::ranges::any_of(variablesIn(kernel.body), [&](const Variable *array) {
    const HostData *data = array->rank() > 1 ? host.find(array) : nullptr;
    if (!data) return false;
    const auto isSmall = [](const Bounds &bounds) { return constantOf(bounds.lower) >= 0 && bounds.upper; };
    if (data->trust != Trust::Whole || !data->contiguous || !std::ranges::all_of(array->bounds, isSmall))
      return true;
    std::vector<Bounds> fromOrigin = array->bounds;
    for (Bounds &bounds : fromOrigin) bounds.lower = integer(0);
    return constantOf(sizeOf(fromOrigin)).value_or(INT64_MAX) >= surelyNarrowElements;
  });
}

bool fitsFewRegisters(const Kernel &kernel) {
  const int operations = operationsOf(kernel.body);
  return kernel.hasTotals() && operations > lightBody && operations <= mostOperationsInFewRegisters &&
         !hasLoop(kernel.body) && kernel.privateArrays.empty() &&
         kernel.reductions.size() <= mostTotalsInFewRegisters;
}

/// Whether its iterations are brief, and use no memory but the program's arrays.
bool suitsHolding(const Kernel &kernel, const HostView &host) {
  const auto isHosts = [&](const Variable *variable) { return isScalar(variable) || host.has(variable); };
  return !kernel.hasTotals() && !kernel.usesWorkers() && !hasLongLoop(kernel.body) && !host.hasPatches() &&
         operationsOf(kernel.body) <= mostHeldOperations &&
         std::ranges::all_of(variablesIn(kernel.body), isHosts);
}

bool isAsLightAsABoundary(const Kernel &kernel) {
  constexpr std::size_t gridDimensions = 3;
  return kernel.fastestFirst.size() <= gridDimensions && operationsOf(kernel.body) <= mostMergedOperations;
}

} // namespace

void tuneDeviceMaps(Plan &plan, const HostView &host) {
  const std::vector<const Kernel *> launches = plan.launchesIn(plan.device.steps);
  for (Kernel &kernel : plan.kernels) {
    auto *map = kernel.schedule.as<DeviceMap>();
    if (!map) continue;
    map->wideIndices = wideIndicesOf(kernel);
    map->hasNarrowForm = gainsFromNarrowOffsets(kernel);
    map->hasWideForm = !map->hasNarrowForm || std::ranges::any_of(plan.kernels, [&](const Kernel &any) {
      return mayNeedWideOffsets(any, host);
    });
    map->limitsRegisters = fitsFewRegisters(kernel);
    map->bypassesCache = kernel.usesWorkers();
    map->mayBeHeld = launches.size() == 1 && launches[0] == &kernel && suitsHolding(kernel, host);
    map->isMergeable = map->mayBeHeld && !map->hasNarrowForm && isAsLightAsABoundary(kernel);
  }
}

} // namespace f90cuda::regions
