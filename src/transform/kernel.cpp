#include "transform/kernel.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/early_exits.h"
#include "transform/flat_loads.h"
#include "transform/loads.h"
#include "transform/lockstep.h"
#include "transform/promote.h"
#include "transform/row_schedule.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

constexpr std::int64_t largestLocalBytes = 1024;

bool needsWorkers(const Kernel &kernel) {
  return !std::ranges::all_of(kernel.privateArrays,
                              [](const Variable *array) { return isLocalArray(*array); });
}

void flagAssignments(Body &body, const Variable *variable, const Variable *found) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    flagAssignments(body[position].body, variable, found);
    flagAssignments(body[position].otherwise, variable, found);
    if (assignedBy(body[position]) != variable) continue;
    const Stmt flag = assignment(body[position].location, reference(found), logical(true));
    body.insert(body.begin() + position++, flag);
  }
}

/// `always` have a value at the end of every iteration.
void selectLastValues(Draft &draft, Kernel &kernel, const LiveTest &isLive, const VariableSet &always) {
  Selection common;
  for (const Variable *variable : kernel.privates) {
    if (!isLive(variable)) continue;
    if (always.contains(variable)) {
      common.values.push_back(variable);
      continue;
    }
    const Variable &found = draft.newVariable(variable->name + "IsSet", logicalType);
    flagAssignments(kernel.body, variable, &found);
    kernel.selections.push_back({.values = {variable}, .found = &found});
  }
  if (!common.values.empty()) kernel.selections.push_back(common);
}

void findStreams(Kernel &kernel, const Changes &nest) {
  constexpr int widestAccess = 16;
  const Range &range = kernel.band[0].range;
  if (kernel.band.size() > 1 || constantOf(range.step) != 1 || hasLoop(kernel.body) || hasJump(kernel.body) ||
      operationsOf(kernel.body) > 2 * lightBody || needsWorkers(kernel))
    return;
  const std::vector<Access> all = accessesIn(kernel.body);
  int bytes = 4;
  for (const Variable *array : variablesIn(kernel.body)) {
    const bool isShared =
        array->rank() > 0 && array->storage != Storage::Constant &&
        std::ranges::count(kernel.privateArrays, array) + std::ranges::count(kernel.scattered, array) == 0;
    const ExprPtr element = isShared ? soleElement(array, kernel.body) : nullptr;
    if (!element || constantOf(slope(element->args[1], range.index)) != 1 ||
        !std::all_of(element->args.begin() + 2, element->args.end(),
                     [&](const ExprPtr &s) { return nest.spare(s); }))
      continue;
    const std::vector<Access> own = accessesTo(array, all);
    const auto isSure = [](const Access &access) {
      return access.guards.empty() && !access.skippable && !access.implied;
    };
    if (std::ranges::none_of(own, isSure)) continue;
    kernel.streams.push_back({element, !own[0].write || !isSure(own[0]), nest.has(array)});
    bytes = std::max(bytes, array->type.bytes());
  }
  if (bytes == widestAccess) kernel.streams.clear();
  if (!kernel.streams.empty()) kernel.lanes = widestAccess / bytes;
}

void findLeadingStore(Kernel &kernel, const Changes &nest) {
  const Range &along = kernel.band[kernel.fastestFirst[0]].range;
  if (kernel.fastestFirst.size() < 2 || constantOf(along.step) != 1 ||
      !std::ranges::all_of(kernel.band, &BandLoop::rectangular))
    return;
  for (const Access &access : accessesIn(kernel.body)) {
    if (!access.write || access.subscripts().size() < 2 ||
        constantOf(slope(access.subscripts()[0], along.index)) != 1 ||
        std::ranges::count(kernel.privateArrays, access.array()) != 0 || !access.guards.empty())
      continue;
    ExprPtr corner = access.element;
    for (const BandLoop &loop : kernel.band)
      corner = replaceVariable(corner, loop.range.index, loop.range.first);
    if (!std::all_of(corner->args.begin() + 1, corner->args.end(),
                     [&](const ExprPtr &s) { return nest.precomputable(s); }))
      continue;
    kernel.leadingStore = corner;
    return;
  }
}

/// Whether the second loop, and not the first, moves along memory in some array.
bool transposes(const Kernel &kernel) {
  if (kernel.fastestFirst.size() < 2) return false;
  const auto indexOf = [&](int rank) { return kernel.band[kernel.fastestFirst[rank]].range.index; };
  return std::ranges::any_of(accessesIn(kernel.body), [&](const Access &access) {
    const ExprPtr &first = access.subscripts()[0];
    return mentions(first, indexOf(1)) && !mentions(first, indexOf(0)) &&
           mentions(access.element, indexOf(0));
  });
}

/// Lets the C++ compiler vectorise inner loops without tests for overlap.
void markIndependentLoops(Draft &draft, const Body &body) {
  walk(body, [&](const Stmt &loop) {
    if (loop.kind == Kind::Do && !hasLoop(loop.body) && !isShort(loop) && hasIndependentAccesses(loop))
      draft.vectorLoops.insert(loop.id);
  });
}

bool isDeepStencil(const Kernel &kernel) {
  return kernel.fastestFirst.size() > 2 && accessesIn(kernel.body).size() > 6;
}

/// How many iterations a thread of a device takes at once.
int batchFor(const Kernel &kernel, const Changes &nest) {
  if (operationsOf(kernel.body) > lightBody || hasLoop(kernel.body) ||
      kernel.fastestFirst.size() < kernel.band.size())
    return 1;
  if (kernel.band.size() == 1 || !kernel.reductions.empty()) return 4;
  const std::vector<Access> accesses = accessesIn(kernel.body);
  // In an update in place, each row's loads would wait for the stores of the row before.
  if (std::ranges::any_of(accesses,
                          [&](const Access &access) { return !access.write && nest.has(access.array()); }))
    return 1;
  // A stencil in three dimensions has nearly loads enough in flight.
  return isDeepStencil(kernel) ? 2 : 4;
}

} // namespace

bool isLocalArray(const Variable &array) {
  const bool isConstant = std::ranges::all_of(array.bounds, [](const Bounds &bounds) {
    return constantOf(bounds.lower) && constantOf(bounds.upper) >= constantOf(bounds.lower);
  });
  return isConstant &&
         constantOf(sizeOf(array)).value_or(largestLocalBytes + 1) * array.type.bytes() <= largestLocalBytes;
}

bool hasCopyForEachWorker(const Kernel &kernel, const Variable &array) {
  return kernel.inLockstep || !isLocalArray(array);
}

std::vector<const BandLoop *> cpuOrder(const Kernel &kernel) {
  const bool maySwap = std::ranges::all_of(
      kernel.band, [](const BandLoop &loop) { return loop.parallel && loop.rectangular; });
  std::vector<const BandLoop *> order;
  order.reserve(kernel.band.size());
  for (std::size_t level = 0; level < kernel.band.size(); ++level)
    order.push_back(&kernel.band[maySwap ? kernel.fastestFirst[kernel.band.size() - 1 - level] : level]);
  return order;
}

Kernel makeKernel(Draft &draft, const Verdict &verdict, const LiveTest &isLive, bool forCpu) {
  const Changes nest(*verdict.band[0]);
  Kernel kernel{.forCpu = forCpu,
                .location = verdict.band[0]->location,
                .body = verdict.body(),
                .privates = verdict.scalars.privates,
                .keepEntryValue = verdict.scalars.keepEntryValue,
                .scattered = verdict.scattered,
                .reductions = verdict.scalars.reductions,
                .draws = verdict.draws};
  for (std::size_t level = 0; level < verdict.band.size(); ++level) {
    const Range &range = verdict.band[level]->ranges[0];
    const Variable &trips = draft.newVariable(range.index->name + "Trips", indexType);
    const bool rectangular = nest.spare(range.first) && nest.spare(range.last) && nest.spare(range.step);
    kernel.band.push_back({range, verdict.parallel[level], rectangular, &trips});
    if (verdict.parallel[level])
      kernel.fastestFirst.insert(kernel.fastestFirst.begin(), static_cast<int>(level));
  }
  std::ranges::stable_sort(kernel.fastestFirst, std::greater(), [&](int level) {
    return analysis::localityOf(kernel.band[level].range.index, kernel.body);
  });
  selectLastValues(draft, kernel, isLive, scalarFlow(kernel.body).assigned);
  for (const Contest &contest : verdict.scalars.contests) {
    const Variable &found = draft.newVariable(contest.best->name + "IsSet", logicalType);
    flagAssignments(kernel.body, contest.best, &found);
    kernel.selections.push_back({contest.best, contest.comparison, contest.companions, &found});
  }
  for (const Variable *array : verdict.privateArrays)
    if (const ExprPtr element = soleElement(array, kernel.body))
      kernel.privates.push_back(replaceElement(draft, kernel.body, element)->variable);
    else
      kernel.privateArrays.push_back(array);

  flattenLoads(draft, kernel.body, nest);
  const HostData *bins = kernel.scattered.size() == 1 ? draft.hostData(kernel.scattered[0]) : nullptr;
  if (kernel.draws) {
    if (needsWorkers(kernel)) throw Refusal("it takes random numbers and has a large private array");
    kernel.schedule = Schedule::Drawing;
  } else if (bins && bins->contiguous && bins->trust != Trust::AssumedSize && kernel.reductions.empty() &&
             kernel.selections.empty() && !hasAbandon(kernel.body) && !needsWorkers(kernel) &&
             std::ranges::all_of(kernel.band,
                                 [](const BandLoop &loop) { return loop.parallel && loop.rectangular; })) {
    kernel.schedule = Schedule::Histogram;
  } else if (!takeRows(draft, kernel, nest)) {
    if (forCpu) {
      stopSearchesEarly(draft, kernel);
      countTrips(draft, kernel);
      markIndependentLoops(draft, kernel.body);
      kernel.inLockstep = suitsLockstep(draft, kernel, nest);
    } else {
      findStreams(kernel, nest);
      kernel.batch = batchFor(kernel, nest);
      kernel.widestBlock = transposes(kernel) ? 32 : isDeepStencil(kernel) ? 64 : 0;
      if (hasJump(kernel.body)) return kernel;
      loadOutsideLoops(draft, kernel);
      if (kernel.streams.empty()) {
        loadOutsideShortLoops(draft, kernel, kernel.body);
        loadEarly(draft, kernel);
        kernel.prefetches = elementsToPrefetch(kernel);
      }
      findLeadingStore(kernel, nest);
    }
  }
  return kernel;
}

Kernel makeSerialKernel(Draft &draft, const Body &body, const LiveTest &isLive, bool forCpu) {
  walkExprs(body, [](const ExprPtr &node) {
    if (isRandomDraw(*node)) throw Refusal("it takes a few random numbers on their own");
  });
  const Range once{&draft.newVariable("once", indexType), integer(0), integer(0), integer(1)};
  Kernel kernel{.forCpu = forCpu,
                .location = body[0].location,
                .band = {{once, true, true, &draft.newVariable("onceTrips", indexType)}},
                .fastestFirst = {0},
                .body = body};
  const Changes changes(body);
  const ScalarFlow flow = scalarFlow(body);
  for (const Variable *variable : variablesIn(body)) {
    if (variable->rank() > 0 || !changes.has(variable)) continue;
    kernel.privates.push_back(variable);
    if (flow.exposed.contains(variable) || (isLive(variable) && !flow.assigned.contains(variable)))
      kernel.keepEntryValue.push_back(variable);
  }
  selectLastValues(draft, kernel, isLive, changes.variables());
  return kernel;
}

Body finalIndices(std::span<const Stmt *const> band, const LiveTest &isLive) {
  if (band.empty()) return {};
  const Range &range = band[0]->ranges[0];
  const ExprPtr trips = tripCount(range);
  const auto after = [&](const ExprPtr &count) {
    return assignment(band[0]->location, reference(range.index),
                      convert(range.first + count * range.step, range.index->type));
  };
  Body result;
  if (Body inner = finalIndices(band.subspan(1), isLive); !inner.empty()) {
    inner.insert(inner.begin(), after(trips - integer(1)));
    result.push_back(
        conditional(band[0]->location, binary(Op::Greater, trips, integer(0)), std::move(inner)));
  }
  if (isLive(range.index)) result.push_back(after(trips));
  return result;
}

} // namespace f90cuda::transform
