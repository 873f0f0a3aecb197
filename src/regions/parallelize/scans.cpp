#include "regions/parallelize/scans.h"

#include "analysis/dependence.h"
#include "analysis/polynomial.h"
#include "analysis/scalar_flow.h"
#include "analysis/scalars.h"
#include "loops/magnitudes.h"
#include "regions/simplify/dead_code.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether an increment of the counter surely comes before (or after) `store`, in the same iteration.
bool isFlanked(const Body &body, const Stmt *store, const Variable *counter, bool before) {
  const auto holder = std::ranges::find_if(body, [&](const Stmt &stmt) {
    return contains(stmt, [&](const Stmt &inner) { return &inner == store; });
  });
  if (holder == body.end()) return false;
  const auto increments = [&](const Stmt &stmt) { return stmt.is<Assign>() && assignedBy(stmt) == counter; };
  return (before ? std::any_of(body.begin(), holder, increments)
                 : std::any_of(holder + 1, body.end(), increments)) ||
         std::ranges::any_of(bodiesOf(*holder),
                             [&](const Body &inner) { return isFlanked(inner, store, counter, before); });
}

/// Whether all uses of the array are at the counter, when that has a value which is the iteration's own.
bool isFilledInTurn(const Variable *array, const Variable *counter, Loop loop) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop->body));
  const auto subscripts = accesses[0].subscripts();
  const auto moving = std::ranges::find_if(subscripts, [&](const ExprPtr &subscript) {
    return constantOf(slope(subscript, counter)) == 1 &&
           Changes(loop).isInvariant(simplified(subscript - reference(counter)));
  });
  if (moving == subscripts.end()) return false;
  return std::ranges::any_of(std::array{true, false}, [&](bool before) {
    return std::ranges::all_of(accesses, [&](const Access &access) {
      return access.implied ||
             (equal(access.subscripts()[moving - subscripts.begin()], *moving) &&
              assignedBy(*access.stmt) != counter && isFlanked(loop->body, access.stmt, counter, before));
    });
  });
}

/// Whether every read of an array that `loop` stores finds what was there before the loop.
bool readsOldValues(const Variable *array, Loop loop) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop->body));
  const Changes changes(loop);
  return soleElement(array, loop->body) && std::ranges::is_sorted(accesses, {}, &Access::write) &&
         std::ranges::any_of(accesses[0].subscripts(),
                             [&](const ExprPtr &s) { return movesOnlyWith(s, loop.index(), changes); }) &&
         std::ranges::all_of(accesses, [](const Access &access) {
           return std::ranges::all_of(access.enclosing, &Enclosing::branch);
         });
}

/// Whether a change of `sum` by rounding changes the value by no more than that.
bool isSmoothIn(const ExprPtr &value, const Variable *sum) {
  if (!mentions(value, sum) || value->op == Op::Variable) return true;
  return value->type.isFloating() && value->op >= Op::Convert && value->op <= Op::Divide &&
         std::ranges::all_of(value->args, [&](const ExprPtr &arg) { return isSmoothIn(arg, sum); });
}

/// Whether every assignment of `sum` adds to it, and its uses allow it to be added up in another order.
bool isRunningSum(const Variable *sum, const Body &body) {
  return !contains(body, [&](const Stmt &stmt) {
    if (assignedBy(stmt) == sum) return updateOf(stmt) != Combine::Sum;
    if (sum->type.isInteger()) return false;
    // A running real sum that decides anything, such as a time compared with the next output, must keep its
    // bits.
    const auto *assign = stmt.as<Assign>();
    bool decides = false;
    forEachRead(stmt, [&](const ExprPtr &read) {
      const bool isStored =
          assign && read == assign->value && assign->target->op == Op::Index && isSmoothIn(read, sum);
      decides = decides || (mentions(read, sum) && !isStored);
    });
    return decides;
  });
}

/// Whether each iteration can run the slice on its own, to learn what it adds.
bool standsAlone(const Body &slice, const Variable *sum, Loop loop) {
  int updates = 0;
  walk(slice, [&](const Stmt &stmt) { updates += assignedBy(stmt) == sum ? 1 : 0; });
  const Changes changes(loop);
  const VariableSet exposed = scalarFlow(slice).exposed;
  const auto passesBetweenIterations = [&](const Variable *variable) {
    if (variable == sum || variable == loop.index() || !changes.has(variable)) return false;
    return isArray(variable) ? !readsOldValues(variable, loop) : exposed.contains(variable);
  };
  return !containsExpr(slice, isRandomDraw) && readsOf(sum, slice) == updates && !holds<While>(slice) &&
         std::ranges::none_of(variablesIn(slice), passesBetweenIterations);
}

/// The arrays of which the iterations store different elements, because the counter only rises.
VariableList filledInTurn(const Variable *counter, Loop loop) {
  if (contains(loop->body, [&](const Stmt &stmt) {
        return assignedBy(stmt) == counter && constantOf(incrementOf(stmt)).value_or(0) <= 0;
      }))
    return {};
  VariableList arrays = variablesIn(loop->body);
  std::erase_if(arrays, [&](const Variable *array) {
    return isScalar(array) || !isFilledInTurn(array, counter, loop);
  });
  return arrays;
}

} // namespace

Body splitScan(Loop loop, const Variable *sum, Region &region) {
  const Location &location = loop.location();
  const bool isReal = sum->type.category == Category::Real && !region.strictFp;
  const ExprPtr trips = tripCount(loop->range);
  if ((!isReal && (!sum->type.isInteger() || sum->type.kind < 4)) || !isRunningSum(sum, loop->body) ||
      hasJump(loop->body) || !Changes(region.body).isPrecomputable(trips))
    return {};
  const ExprPtr own = region.symbols.newScalar(sum->name, sum->type);
  Body counting = sliceFor(sum, loop->body);
  if (!standsAlone(counting, sum, loop)) return {};

  const ExprPtr added =
      reference(&region.symbols.newArray(sum->name + "Added", sum->type, {{integer(1), trips + integer(1)}}));
  region.scanned.insert(added->variable);
  const ExprPtr slot = element(added, {tripOf(loop->range) + integer(1)});
  substitute(counting, sum, own);
  counting.insert(counting.begin(), makeAssign(location, own, number(0, sum->type)));
  counting.push_back(makeAssign(location, slot, own));
  Stmt count = withBody(loop, std::move(counting));
  const Stmt scan{{LibraryCall{{ExclusiveScan{element(added, {integer(1)}), trips}}}}, location};

  Stmt place = loop.stmt();
  Do &placing = place.get<Do>();
  substitute(placing.body, sum, own);
  placing.body.insert(placing.body.begin(), makeAssign(location, own, reference(sum) + slot));
  std::ranges::copy(filledInTurn(sum, loop), std::back_inserter(placing.distinctStores));

  const ExprPtr total = reference(sum) + element(added, {trips + integer(1)});
  if (!isReal) return {count, scan, place, makeAssign(location, reference(sum), total)};
  // No order overflows if the terms' sizes have a sum.
  const ExprPtr last = region.symbols.newScalar(sum->name + "Last", sum->type);
  const ExprPtr bound = region.symbols.newScalar(sum->name + "AtMost", sum->type);
  count.get<Do>().body.push_back(makeAssign(location, bound, bound + magnitude(slot)));
  return {makeAssign(location, bound, magnitude(reference(sum))),
          count,
          makeAbandonIf(location, logicalNot(isFinite(bound))),
          scan,
          makeAssign(location, last, total),
          place,
          makeAssign(location, reference(sum), last)};
}

} // namespace f90cuda::regions
