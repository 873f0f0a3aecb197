#include "regions/schedule/make_kernel.h"

#include "analysis/cost.h"
#include "analysis/scalar_flow.h"
#include "regions/parallelize/levels.h"
#include "regions/parallelize/promote.h"
#include "regions/schedule/vectorize.h"

#include <numeric>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Returns a new flag, which the body sets wherever it assigns the variable.
const Variable *flagAssignments(Body &body, const Variable *variable, Symbols &symbols) {
  const Variable *found = &symbols.newVariable(variable->name + "IsSet", logicalType);
  const std::function<void(Body &)> flag = [&](Body &statements) {
    for (std::size_t position = 0; position < statements.size(); ++position) {
      for (Body &inner : bodiesOf(statements[position])) flag(inner);
      if (assignedBy(statements[position]) != variable) continue;
      const Stmt set = makeAssign(statements[position].location, reference(found), logical(true));
      statements.insert(statements.begin() + position++, set);
    }
  };
  flag(body);
  return found;
}

/// `always` have a value at the end of every iteration.
void selectLastValues(Kernel &kernel, const LiveTest &isLive, const VariableSet &always, Symbols &symbols) {
  Selection common;
  for (const Variable *variable : kernel.privates) {
    if (!isLive(variable)) continue;
    if (always.contains(variable))
      common.values.push_back(variable);
    else
      kernel.selections.push_back(
          {.values = {variable}, .found = flagAssignments(kernel.body, variable, symbols)});
  }
  if (!common.values.empty()) kernel.selections.push_back(common);
}

/// The CPU nests the band by locality where its loops may be swapped, and else as written.
Schedule mapFor(const Kernel &kernel, Target target) {
  if (target == Target::Device) return {DeviceMap{}};
  std::vector<int> order(kernel.band.size());
  std::iota(order.begin(), order.end(), 0);
  if (kernel.isAllParallel() && kernel.isRectangular())
    std::ranges::reverse_copy(kernel.fastestFirst, order.begin());
  return {CpuNest{.order = std::move(order)}};
}

/// The loop's range, or the one trip of it that `condition` lets through, as for a copy in the last
/// iteration.
Range narrowed(Range range, const ExprPtr &condition, const Changes &nest) {
  if (condition->op == Op::And)
    return narrowed(narrowed(range, condition->args[0], nest), condition->args[1], nest);
  if (condition->op != Op::Equal || constantOf(range.step) != 1 || !nest.isPrecomputable(range) ||
      !equal(condition->args[0], reference(range.index)) || !equal(condition->args[1], range.last))
    return range;
  range.first = maximum(range.first, range.last);
  return range;
}

Schedule scheduleFor(const NestAnalysis &nest, const Kernel &kernel, Target target, Symbols &symbols) {
  const Loop loop = nest.band[0];
  if (nest.draws) return {Drawing{nest.draws}};
  if (loop->wavefront) {
    if (std::ssize(nest.band) != loop->wavefront->depth || !nest.isAllParallel() || hasAbandon(kernel.body))
      throw Refusal(RefusalCode::Dependence, "its sweep cannot run by diagonals", loop.location());
    return {
        Fronts{loop->wavefront->skew, operationsOf(kernel.body) >= heavyPoint || hasLongLoop(kernel.body)}};
  }
  return loop->readByLevels.empty() ? mapFor(kernel, target) : Schedule{levelsFor(loop, symbols)};
}

} // namespace

Kernel makeKernel(const NestAnalysis &nest, const LiveTest &isLive, Target target, Symbols &symbols) {
  const Changes changes(nest.band[0]);
  Kernel kernel{.location = nest.band[0].location(),
                .body = nest.body(),
                .privates = nest.scalars.privates,
                .keepEntryValue = nest.scalars.keepEntryValue,
                .scattered = nest.scattered,
                .reductions = nest.scalars.reductions};
  for (std::size_t level = 0; level < nest.band.size(); ++level) {
    const auto *only = kernel.body.size() == 1 ? kernel.body[0].as<If>() : nullptr;
    Range range = nest.band[level]->range;
    if (only && only->otherwise().empty() && !isOrdered(nest.band[0]) &&
        std::ranges::none_of(kernel.privates, isLive))
      range = narrowed(range, only->condition, changes);
    const Variable &trips = symbols.newVariable(range.index->name + "Trips", indexType);
    kernel.band.push_back({range, nest.parallel[level], changes.isInvariant(range), &trips});
    if (nest.parallel[level])
      kernel.fastestFirst.insert(kernel.fastestFirst.begin(), static_cast<int>(level));
  }
  const std::vector<Access> accesses = accessesIn(kernel.body);
  std::ranges::stable_sort(kernel.fastestFirst, std::greater(),
                           [&](int level) { return localityOf(kernel.band[level].range.index, accesses); });
  kernel.schedule = scheduleFor(nest, kernel, target, symbols);
  selectLastValues(kernel, isLive, scalarFlow(kernel.body).assigned, symbols);
  for (const ArgMax &argMax : nest.scalars.argMaxes)
    kernel.selections.push_back({argMax.best, argMax.comparison, argMax.companions,
                                 flagAssignments(kernel.body, argMax.best, symbols)});
  for (const Variable *array : nest.privateArrays)
    if (const ExprPtr element = soleElement(array, kernel.body))
      kernel.privates.push_back(replaceElement(kernel.body, element, symbols)->variable);
    else
      kernel.privateArrays.push_back(array);
  return kernel;
}

Kernel makeSerialKernel(Statements body, const LiveTest &isLive, Target target, Symbols &symbols) {
  refuseLoneDraws(body);
  const Range once{&symbols.newVariable("once", indexType), integer(0), integer(0), integer(1)};
  Kernel kernel{.location = body[0].location,
                .band = {{once, true, true, &symbols.newVariable("onceTrips", indexType)}},
                .fastestFirst = {0},
                .body = Body(body.begin(), body.end())};
  kernel.schedule = mapFor(kernel, target);
  const Changes changes(body);
  const ScalarFlow flow = scalarFlow(body);
  for (const Variable *variable : variablesIn(body)) {
    if (isArray(variable) || !changes.has(variable)) continue;
    kernel.privates.push_back(variable);
    if (flow.exposed.contains(variable) || (isLive(variable) && !flow.assigned.contains(variable)))
      kernel.keepEntryValue.push_back(variable);
  }
  selectLastValues(kernel, isLive, changes.variables(), symbols);
  if (target == Target::Cpu) markVectorLoops(kernel);
  return kernel;
}

Body finalIndices(std::span<const Loop> band, const LiveTest &isLive) {
  if (band.empty()) return {};
  const Range &range = band[0]->range;
  const ExprPtr trips = tripCount(range);
  const auto after = [&](const ExprPtr &count) {
    return makeAssign(band[0].location(), reference(range.index),
                      convert(range.first + count * range.step, range.index->type));
  };
  Body result;
  if (Body inner = finalIndices(band.subspan(1), isLive); !inner.empty()) {
    inner.insert(inner.begin(), after(trips - integer(1)));
    result.push_back(makeIf(band[0].location(), binary(Op::Greater, trips, integer(0)), std::move(inner)));
  }
  if (isLive(range.index)) result.push_back(after(trips));
  return result;
}

void refuseLoneDraws(Statements statements) {
  if (containsExpr(statements, isRandomDraw))
    throw Refusal(RefusalCode::RandomNumbers, "it takes a few random numbers on their own",
                  statements[0].location);
}

} // namespace f90cuda::regions
