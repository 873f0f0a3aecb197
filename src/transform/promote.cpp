#include "transform/promote.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "analysis/updates.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

bool isUnconditional(const Access &access) {
  return !access.skippable &&
         std::ranges::all_of(access.guards, [](const Guard &guard) { return guard.stmt->kind == Kind::Do; });
}

bool sameElement(const ExprPtr &one, const ExprPtr &other) {
  for (std::size_t arg = 1; arg < one->args.size(); ++arg)
    if (!expand(one->args[arg] - other->args[arg]).empty()) return false;
  return true;
}

Body carryAlong(Draft &draft, const Stmt &loop, const Variable *array) {
  const Range &range = loop.ranges[0];
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop.body));
  const Access &store = accesses.back();
  if (accesses.size() != 2 || !store.write || accesses[0].stmt != store.stmt || !store.guards.empty() ||
      store.skippable)
    return {};
  VariableSet varying = Changes(loop).variables();
  varying.erase(range.index);
  if (!std::ranges::all_of(store.subscripts(),
                           [&](const ExprPtr &s) { return Changes(varying).precomputable(s); }) ||
      !sameElement(accesses[0].element,
                   replaceVariable(store.element, range.index, reference(range.index) - range.step)))
    return {};
  Stmt result = loop;
  const auto position = store.stmt - loop.body.data();
  const ExprPtr running = replaceElement(draft, result.body, accesses[0].element);
  result.body[position].target = running;
  if (updateOf(result.body[position]) != Combine::Sum) return {};
  result.body.insert(result.body.begin() + position + 1,
                     assignment(store.stmt->location, store.element, running));
  return {assignment(loop.location, running, replaceVariable(accesses[0].element, range.index, range.first)),
          result};
}

} // namespace

ExprPtr soleElement(const Variable *array, const Body &body) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(body));
  const Changes changes(body);
  const bool isSole = !accesses.empty() && std::ranges::all_of(accesses, [&](const Access &access) {
    return equal(access.element, accesses[0].element);
  }) && std::ranges::all_of(accesses[0].subscripts(), [&](const ExprPtr &s) {
    return changes.precomputable(s);
  });
  return isSole ? accesses[0].element : nullptr;
}

ExprPtr replaceElement(Draft &draft, Body &body, const ExprPtr &element) {
  ExprPtr scalar = reference(&draft.newVariable(rootOf(element)->name + "Element", element->type));
  rewrite(body, [&](const ExprPtr &node) { return equal(node, element) ? scalar : nullptr; });
  return scalar;
}

bool promoteAccumulators(Draft &draft, Body &body, const std::function<bool(const Variable *)> &allowed) {
  if (!hasLongLoop(body) || contains(body, [](const Stmt &stmt) { return stmt.kind == Kind::Goto; }))
    return false;
  bool promoted = false;
  for (const Variable *array : variablesIn(body)) {
    const ExprPtr element = array->rank() > 0 && allowed(array) ? soleElement(array, body) : nullptr;
    if (!element) continue;
    const std::vector<Access> accesses = accessesTo(array, accessesIn(body));
    const bool accumulates = std::ranges::any_of(accesses, [](const Access &access) {
      return access.write && !access.guards.empty() && access.guards[0].stmt->kind == Kind::Do;
    });
    if (!accumulates || std::ranges::none_of(accesses, isUnconditional)) continue;
    const Location location = accesses[0].stmt->location;
    const ExprPtr scalar = replaceElement(draft, body, element);
    const ScalarFlow flow = scalarFlow(body);
    if (flow.exposed.contains(scalar->variable) || !flow.assigned.contains(scalar->variable))
      body.insert(body.begin(), assignment(location, scalar, element));
    body.push_back(assignment(location, element, scalar));
    promoted = true;
  }
  return promoted;
}

Body promoteCarriedElement(Draft &draft, const Stmt &loop) {
  const Changes changes(loop);
  for (const Variable *array : variablesIn(loop.body)) {
    if (array->rank() == 0 || !changes.has(array) || draft.isFresh(array, loop)) continue;
    Body replacement{loop};
    if (const ExprPtr element = soleElement(array, replacement)) {
      const std::vector<Access> accesses = accessesTo(array, accessesIn(loop.body));
      if (std::ranges::none_of(
              accesses, [](const Access &access) { return access.guards.empty() && !access.skippable; }))
        continue;
      const ExprPtr scalar = replaceElement(draft, replacement, element);
      replacement.insert(replacement.begin(), assignment(loop.location, scalar, element));
      replacement.push_back(assignment(loop.location, element, scalar));
    } else {
      replacement = carryAlong(draft, loop, array);
    }
    if (!replacement.empty())
      return {conditional(loop.location, binary(Op::Greater, tripCount(loop.ranges[0]), integer(0)),
                          std::move(replacement))};
  }
  return {};
}

} // namespace f90cuda::transform
