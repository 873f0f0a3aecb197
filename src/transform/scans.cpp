#include "transform/scans.h"

#include "analysis/accesses.h"
#include "analysis/dependence.h"
#include "analysis/polynomial.h"
#include "analysis/scalars.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/promote.h"
#include "transform/reordering.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// Whether an increment of the counter surely comes before (or after) `store`, in the same iteration.
bool isFlanked(const Body &body, const Stmt *store, const Variable *counter, bool before) {
  const auto holder = std::ranges::find_if(body, [&](const Stmt &stmt) {
    bool holds = false;
    walk(stmt, [&](const Stmt &inner) { holds = holds || &inner == store; });
    return holds;
  });
  if (holder == body.end()) return false;
  const auto increments = [&](const Stmt &stmt) {
    return stmt.kind == Kind::Assign && assignedBy(stmt) == counter;
  };
  return (before ? std::any_of(body.begin(), holder, increments)
                 : std::any_of(holder + 1, body.end(), increments)) ||
         isFlanked(holder->body, store, counter, before) ||
         isFlanked(holder->otherwise, store, counter, before);
}

/// Whether all uses of the array are at the counter, when that has a value which is the iteration's own.
bool isFilledInTurn(const Variable *array, const Variable *counter, const Stmt &loop) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop.body));
  const auto subscripts = accesses[0].subscripts();
  const auto moving = std::ranges::find_if(subscripts, [&](const ExprPtr &subscript) {
    return constantOf(slope(subscript, counter)) == 1 &&
           Changes(loop).spare(toExpr(expand(subscript - reference(counter))));
  });
  if (moving == subscripts.end()) return false;
  return std::ranges::any_of(std::array{true, false}, [&](bool before) {
    return std::ranges::all_of(accesses, [&](const Access &access) {
      return access.implied ||
             (equal(access.subscripts()[moving - subscripts.begin()], *moving) &&
              assignedBy(*access.stmt) != counter && isFlanked(loop.body, access.stmt, counter, before));
    });
  });
}

/// Whether every read of an array that `loop` stores finds what was there before the loop.
bool readsOldValues(const Variable *array, const Stmt &loop) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop.body));
  const Changes changes(loop);
  return soleElement(array, loop.body) && std::ranges::is_sorted(accesses, {}, &Access::write) &&
         std::ranges::any_of(
             accesses[0].subscripts(),
             [&](const ExprPtr &s) { return movesOnlyWith(s, loop.ranges[0].index, changes); }) &&
         std::ranges::all_of(accesses, [](const Access &access) {
           return std::ranges::all_of(access.guards,
                                      [](const Guard &guard) { return guard.stmt->kind == Kind::If; });
         });
}

/// Whether a change of `sum` by rounding changes the value by no more than that.
bool isSmoothIn(const ExprPtr &value, const Variable *sum) {
  if (!mentions(value, sum) || value->op == Op::Variable) return true;
  return value->type.isFloating() && value->op >= Op::Convert && value->op <= Op::Divide &&
         std::ranges::all_of(value->args, [&](const ExprPtr &arg) { return isSmoothIn(arg, sum); });
}

/// The part of an iteration that works out what it adds, into `own`.
std::optional<Body> incrementSlice(const Stmt &loop, const Variable *sum, const ExprPtr &own) {
  Body slice = loop.body;
  modify(slice, [&](Stmt &stmt) {
    if (stmt.kind == Kind::Abandon || (stmt.target && stmt.target->op == Op::Index))
      stmt = {.kind = Kind::If, .condition = logical(true)};
  });
  // Scalars that only feed themselves, as other sums do, would otherwise stay.
  VariableSet needed{sum};
  for (std::size_t known = 0; known != needed.size();) {
    known = needed.size();
    walk(slice, [&](const Stmt &stmt) {
      const Changes changes(stmt);
      if (std::ranges::any_of(needed, [&](const Variable *variable) { return changes.has(variable); }))
        forEachRead(stmt, [&](const ExprPtr &read) {
          walk(read, [&](const ExprPtr &node) { needed.insert(node->variable); });
        });
    });
  }
  modify(slice, [&](Stmt &stmt) {
    if (stmt.kind == Kind::Assign && !needed.contains(assignedBy(stmt)))
      stmt = {.kind = Kind::If, .condition = logical(true)};
  });
  removeDeadCode(slice, [&](const Variable *variable) { return variable == sum; });
  int updates = 0;
  bool draws = false;
  walk(slice, [&](const Stmt &stmt) { updates += assignedBy(stmt) == sum ? 1 : 0; });
  walkExprs(slice, [&](const ExprPtr &node) { draws = draws || isRandomDraw(*node); });
  const Changes changes(loop);
  const VariableSet exposed = scalarFlow(slice).exposed;
  const auto passesBetweenIterations = [&](const Variable *variable) {
    if (variable == sum || variable == loop.ranges[0].index || !changes.has(variable)) return false;
    return variable->rank() > 0 ? !readsOldValues(variable, loop) : exposed.contains(variable);
  };
  if (draws || readsOf(sum, slice) != updates ||
      contains(slice, [](const Stmt &stmt) { return stmt.kind == Kind::While; }) ||
      std::ranges::any_of(variablesIn(slice), passesBetweenIterations))
    return std::nullopt;
  replaceVariable(slice, sum, own);
  return slice;
}

} // namespace

Body splitScan(Draft &draft, const Stmt &loop, const Variable *sum) {
  const Range &range = loop.ranges[0];
  const bool isReal = sum->type.category == Category::Real && !draft.options.strictFp;
  bool onlyAdds = isReal || (sum->type.isInteger() && sum->type.kind >= 4);
  bool onlyRises = true;
  walk(loop.body, [&](const Stmt &stmt) {
    if (assignedBy(stmt) == sum) {
      onlyAdds = onlyAdds && updateOf(stmt) == Combine::Sum;
      onlyRises = onlyRises && onlyAdds && constantOf(incrementOf(stmt)) > 0;
    }
    // A running real sum that decides anything, such as a time compared with the next output, must keep its
    // bits.
    if (isReal)
      forEachRead(stmt, [&](const ExprPtr &read) {
        const bool isStored = stmt.kind == Kind::Assign && read == stmt.value &&
                              stmt.target->op == Op::Index && isSmoothIn(read, sum);
        onlyAdds = onlyAdds && (!mentions(read, sum) || assignedBy(stmt) == sum || isStored);
      });
  });
  const ExprPtr trips = tripCount(range);
  if (!onlyAdds || hasAbandon(loop.body) ||
      contains(loop.body, [](const Stmt &stmt) { return stmt.kind == Kind::Goto; }) ||
      !Changes(draft.body).precomputable(trips))
    return {};
  const ExprPtr own = reference(&draft.newVariable(sum->name, sum->type));
  std::optional<Body> slice = incrementSlice(loop, sum, own);
  if (!slice) return {};

  const ExprPtr added = reference(&draft.newArray(sum->name + "Added", sum->type, {trips + integer(1)}));
  const ExprPtr slot = element(added, {tripOf(range) + integer(1)});
  slice->insert(slice->begin(), assignment(loop.location, own, number(0, sum->type)));
  slice->push_back(assignment(loop.location, slot, own));
  Stmt count = loop;
  count.body = std::move(*slice);
  const Stmt scan{.kind = Kind::Block,
                  .location = loop.location,
                  .value = intrinsic("scan", sum->type, {element(added, {integer(1)}), trips})};
  Stmt place = loop;
  replaceVariable(place.body, sum, own);
  place.body.insert(place.body.begin(), assignment(loop.location, own, reference(sum) + slot));
  for (const Variable *array : variablesIn(loop.body))
    if (onlyRises && array->rank() > 0 && isFilledInTurn(array, sum, loop))
      draft.distinctStores.emplace(loop.id, array);
  const ExprPtr total = reference(sum) + element(added, {trips + integer(1)});
  if (!isReal) return {count, scan, place, assignment(loop.location, reference(sum), total)};
  // A sum that is not finite may be so only because of its order.
  const ExprPtr last = reference(&draft.newVariable(sum->name + "Last", sum->type));
  return {count,
          scan,
          assignment(loop.location, last, total),
          conditional(loop.location, logicalNot(isFinite(last)), {abandon("")}),
          place,
          assignment(loop.location, reference(sum), last)};
}

} // namespace f90cuda::transform
