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

Body carryAlong(Draft &draft, const Stmt &loop, const Variable *array) {
  const Range &range = loop.ranges[0];
  std::vector<Access> accesses = accessesTo(array, accessesIn(loop.body));
  const auto firstStore = std::ranges::find(accesses, true, &Access::write);
  if (firstStore == accesses.end()) return {};
  const ExprPtr stored = firstStore->element;
  std::erase_if(accesses,
                [&](const Access &access) { return !access.write && equal(access.element, stored); });
  const Access &store = accesses.back();
  if (accesses.size() != 2 || accesses[0].write || !store.write || accesses[0].stmt != store.stmt ||
      !store.guards.empty() || store.skippable || equal(accesses[0].element, stored))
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

bool pickedBy(const Variable *index, const Variable *array, const Body &body) {
  return std::ranges::any_of(accessesTo(array, accessesIn(body)),
                             [&](const Access &access) { return mentions(access.element, index); });
}

/// Writes out the short loops that pick elements of `array`.
Body unrolled(const Body &body, const Variable *array) {
  Body result;
  for (Stmt stmt : body) {
    const bool unrolls = stmt.kind == Kind::Do && isShort(stmt) && constantOf(stmt.ranges[0].first) &&
                         constantOf(tripCount(stmt.ranges[0])) &&
                         pickedBy(stmt.ranges[0].index, array, stmt.body) &&
                         !contains(stmt.body, [](const Stmt &inner) { return inner.label != 0; });
    if (!unrolls) {
      stmt.body = unrolled(stmt.body, array);
      stmt.otherwise = unrolled(stmt.otherwise, array);
      result.push_back(std::move(stmt));
      continue;
    }
    const Range &range = stmt.ranges[0];
    ExprPtr value = range.first;
    for (auto left = constantOf(tripCount(range)).value_or(0); left > 0; --left, value = value + range.step) {
      Body trip = stmt.body;
      replaceVariable(trip, range.index, value);
      append(result, unrolled(trip, array));
    }
    result.push_back(assignment(stmt.location, reference(range.index), convert(value, range.index->type)));
  }
  return result;
}

/// Whether two elements surely differ.
bool areApart(const ExprPtr &one, const ExprPtr &other) {
  for (std::size_t arg = 1; arg < one->args.size(); ++arg)
    if (constantOf(toExpr(expand(one->args[arg] - other->args[arg]))).value_or(0) != 0) return true;
  return false;
}

/// Whether the element may be loaded and stored although the loop, which runs, might never reach this access.
/// Where bounds are true, the launcher checks them. A test that no iteration changes may guard a placeholder.
bool surelyExists(const Draft &draft, const Access &access, const Changes &changes) {
  if (access.guards.empty() && !access.skippable) return true;
  const HostData *host = draft.hostData(access.array());
  if (!host || host->trust <= Trust::True) return true;
  const bool isFixed = std::ranges::all_of(
      access.subscripts(), [](const ExprPtr &s) { return constantOf(toExpr(expand(s))).has_value(); });
  return isFixed && !access.skippable && std::ranges::none_of(access.guards, [&](const Guard &guard) {
           bool spared = false;
           if (guard.stmt->kind == Kind::If)
             walk(guard.stmt->condition, [&](const ExprPtr &node) {
               spared = spared || (node->type.category == Category::Logical && changes.spare(node));
             });
           return spared;
         });
}

Body carryInPlace(Draft &draft, Stmt loop, const Variable *array) {
  loop.body = unrolled(loop.body, array);
  const Changes changes(loop);
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop.body));
  std::vector<ExprPtr> elements;
  for (const Access &access : accesses) {
    if (!std::ranges::all_of(access.subscripts(), [&](const ExprPtr &s) { return changes.precomputable(s); }))
      return {};
    const auto isThis = [&](const ExprPtr &element) { return sameElement(element, access.element); };
    if (std::ranges::any_of(elements, isThis)) continue;
    if (std::ssize(elements) == fewIterations ||
        !std::ranges::all_of(elements, [&](const ExprPtr &old) { return areApart(old, access.element); }) ||
        std::ranges::none_of(accesses, [&](const Access &use) {
          return isThis(use.element) && surelyExists(draft, use, changes);
        }))
      return {};
    elements.push_back(access.element);
  }
  Body result;
  Body stores;
  for (const ExprPtr &element : elements) {
    const ExprPtr scalar = reference(&draft.newVariable(array->name + "Element", element->type));
    rewrite(loop.body, [&](const ExprPtr &node) {
      return node->op == Op::Index && rootOf(node) == array && sameElement(node, element) ? scalar : nullptr;
    });
    result.push_back(assignment(loop.location, scalar, element));
    if (Changes(loop).has(scalar->variable)) stores.push_back(assignment(loop.location, element, scalar));
  }
  result.push_back(loop);
  // As a loop of one trip, the stores take one launch.
  const Range once{&draft.newVariable("once", indexType), integer(1), integer(1), integer(1)};
  result.push_back(draft.newLoop(loop.location, once, std::move(stores)));
  return result;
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
    if (!accumulates || std::ranges::none_of(accesses, &Access::isUnconditional)) continue;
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

Body promoteCarriedElements(Draft &draft, const Stmt &loop, const Variable *array) {
  if (draft.isFresh(array, loop)) return {};
  Body replacement = carryInPlace(draft, loop, array);
  if (replacement.empty()) replacement = carryAlong(draft, loop, array);
  if (replacement.empty()) return {};
  const Range &range = loop.ranges[0];
  return {conditional(loop.location, binary(Op::Greater, tripCount(range), integer(0)),
                      std::move(replacement),
                      {assignment(loop.location, reference(range.index), range.first)})};
}

} // namespace f90cuda::transform
