#include "regions/schedule/early_exits.h"

#include "analysis/cost.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// The search that an inner nest is, if it does nothing else that lasts.
const Variable *searchBy(Loop loop, const Region &region) {
  const Changes changes(loop);
  const Variable *result = nullptr;
  for (const Variable *variable : changes.variables()) {
    if (region.symbols.isLocalTo(variable, loop->id) ||
        (variable == loop.index() && !region.host.has(variable)))
      continue;
    if (result || !region.searches.contains(variable)) return nullptr;
    result = variable;
  }
  return result;
}

void leaveWhenDecided(Body &body, const Variable *result, int label) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    Stmt &stmt = body[position];
    for (Body &inner : bodiesOf(stmt)) leaveWhenDecided(inner, result, label);
    if (assignedBy(stmt) != result) continue;
    const auto &[target, value] = stmt.get<Assign>();
    const ExprPtr isDecided = value->op == Op::And ? logicalNot(target) : target;
    const Stmt leave =
        result->type.isInteger() ? makeGoto(label) : makeIf(stmt.location, isDecided, {makeGoto(label)});
    body.insert(body.begin() + ++position, leave);
  }
}

void stopInnerSearches(Body &body, const VariableList &privates, Region &region) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    Stmt &stmt = body[position];
    const Variable *result = stmt.is<Do>() && !isShort(stmt) ? searchBy(Loop(stmt), region) : nullptr;
    if (!result || !has(privates, result)) {
      for (Body &inner : bodiesOf(stmt)) stopInnerSearches(inner, privates, region);
      continue;
    }
    const int label = region.symbols.newId();
    leaveWhenDecided(stmt.get<Do>().body, result, label);
    body.insert(body.begin() + ++position, makeLabel(label));
  }
}

bool isSearch(const Kernel &kernel, const VariableSet &searches) {
  const auto isOwn = [&](const Variable *variable) {
    return isScalar(variable) || has(kernel.privateArrays, variable);
  };
  // FINDLOC wants the first match in the order of the loops as they were written.
  return !kernel.reductions.empty() && kernel.selections.empty() && !hasAbandon(kernel.body) &&
         std::ranges::is_sorted(kernel.schedule.get<CpuNest>().order) &&
         std::ranges::all_of(Changes(kernel.body).variables(), isOwn) && kernel.isAllParallel() &&
         kernel.isRectangular() && std::ranges::all_of(kernel.reductions, [&](const Reduction &total) {
           return searches.contains(total.variable);
         });
}

void countIn(Body &body, std::vector<Reduction> &reductions, TripCounterTable &table, Symbols &symbols) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    Stmt &stmt = body[position];
    for (Body &inner : bodiesOf(stmt)) countIn(inner, reductions, table, symbols);
    if (!mayEndEarly(stmt) || table.contains(loopIdOf(stmt))) continue;
    const auto counting = [&](const Variable *&counter, const std::string &name) {
      counter = &symbols.newVariable(name, indexType);
      reductions.push_back({counter, Combine::Sum});
      return makeAssign(stmt.location, reference(counter), reference(counter) + integer(1));
    };
    TripCounters &counters = table[loopIdOf(stmt)];
    Body &trip = bodiesOf(stmt)[0];
    trip.insert(trip.begin(), counting(counters.trips, "loopTrips"));
    const Stmt start = counting(counters.starts, "loopStarts");
    body.insert(body.begin() + position++, start);
  }
}

} // namespace

bool holdsSearch(const Body &body, const VariableSet &searches) {
  return contains(body, [&](const Stmt &stmt) { return searches.contains(assignedBy(stmt)); });
}

void stopSearchesEarly(Kernel &kernel, Region &region) {
  if (region.searches.empty()) return;
  kernel.schedule.get<CpuNest>().isSearch = isSearch(kernel, region.searches);
  stopInnerSearches(kernel.body, kernel.privates, region);
}

void countTrips(Kernel &kernel, TripCounterTable &counters, Symbols &symbols) {
  if (!kernel.isSearch()) countIn(kernel.body, kernel.reductions, counters, symbols);
}

} // namespace f90cuda::regions
