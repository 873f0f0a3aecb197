#include "transform/early_exits.h"

#include "analysis/cost.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// The search that an inner nest is, if it does nothing else that lasts.
const Variable *searchBy(const Draft &draft, const Stmt &loop) {
  const Changes changes(loop);
  const Variable *result = nullptr;
  for (const Variable *variable : changes.variables()) {
    if (draft.isFresh(variable, loop) || (variable == loop.ranges[0].index && !draft.hostData(variable)))
      continue;
    if (result || !draft.searches.contains(variable)) return nullptr;
    result = variable;
  }
  return result;
}

void leaveWhenDecided(Body &body, const Variable *result, int label) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    leaveWhenDecided(body[position].body, result, label);
    if (assignedBy(body[position]) != result) continue;
    const Stmt &update = body[position];
    const ExprPtr isDecided = update.value->op == Op::And ? logicalNot(update.target) : update.target;
    const Stmt leave =
        result->type.isInteger() ? jump(label) : conditional(update.location, isDecided, {jump(label)});
    body.insert(body.begin() + ++position, leave);
  }
}

void stopInnerSearches(Draft &draft, const Kernel &kernel, Body &body) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    Stmt &stmt = body[position];
    const Variable *result = stmt.kind == Kind::Do && !isShort(stmt) ? searchBy(draft, stmt) : nullptr;
    if (!result || std::ranges::count(kernel.privates, result) == 0) {
      stopInnerSearches(draft, kernel, stmt.body);
      stopInnerSearches(draft, kernel, stmt.otherwise);
      continue;
    }
    const int label = draft.newId();
    leaveWhenDecided(stmt.body, result, label);
    body.insert(body.begin() + ++position, landing(label));
  }
}

bool isSearch(const Draft &draft, const Kernel &kernel) {
  const auto isOwn = [&](const Variable *variable) {
    return variable->rank() == 0 || std::ranges::count(kernel.privateArrays, variable) != 0;
  };
  // FINDLOC wants the first match in the order of the loops as they were written.
  return !kernel.reductions.empty() && kernel.selections.empty() && !hasAbandon(kernel.body) &&
         std::ranges::is_sorted(cpuOrder(kernel)) &&
         std::ranges::all_of(Changes(kernel.body).variables(), isOwn) &&
         std::ranges::all_of(kernel.band,
                             [](const BandLoop &loop) { return loop.parallel && loop.rectangular; }) &&
         std::ranges::all_of(kernel.reductions,
                             [&](const Reduction &total) { return draft.searches.contains(total.variable); });
}

void countIn(Draft &draft, Kernel &kernel, Body &body) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    Stmt &stmt = body[position];
    countIn(draft, kernel, stmt.body);
    countIn(draft, kernel, stmt.otherwise);
    if (!mayEndEarly(stmt) || draft.tripCounters.contains(stmt.id)) continue;
    const auto counting = [&](const Variable *&counter, const std::string &name) {
      counter = &draft.newVariable(name, indexType);
      kernel.reductions.push_back({counter, Combine::Sum});
      return assignment(stmt.location, reference(counter), reference(counter) + integer(1));
    };
    TripCounters &counters = draft.tripCounters[stmt.id];
    stmt.body.insert(stmt.body.begin(), counting(counters.trips, "loopTrips"));
    const Stmt start = counting(counters.starts, "loopStarts");
    body.insert(body.begin() + position++, start);
  }
}

} // namespace

bool holdsSearch(const Draft &draft, const Body &body) {
  return contains(body, [&](const Stmt &stmt) { return draft.searches.contains(assignedBy(stmt)); });
}

void stopSearchesEarly(Draft &draft, Kernel &kernel) {
  kernel.isSearch = isSearch(draft, kernel);
  stopInnerSearches(draft, kernel, kernel.body);
}

void countTrips(Draft &draft, Kernel &kernel) {
  if (!kernel.isSearch) countIn(draft, kernel, kernel.body);
}

} // namespace f90cuda::transform
