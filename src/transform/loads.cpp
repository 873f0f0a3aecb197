#include "transform/loads.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

constexpr std::int64_t mostElementsInRegisters = 4;

/// Elements in scalars of their own.
struct Loads {
  Body statements;

  ExprPtr scalarOf(const ExprPtr &element) const {
    const auto load =
        std::ranges::find_if(statements, [&](const Stmt &old) { return equal(old.value, element); });
    return load == statements.end() ? nullptr : load->target;
  }

  ExprPtr add(Draft &draft, Kernel &kernel, const Access &access) {
    if (ExprPtr known = scalarOf(access.element)) return known;
    kernel.privates.push_back(&draft.newVariable(access.array()->name + "Before", access.array()->type));
    return statements
        .emplace_back(assignment(access.stmt->location, reference(kernel.privates.back()), access.element))
        .target;
  }
};

/// If the guard fails on at most one trip of `loop`: whether it holds on any.
ExprPtr holdsOnSomeTrip(const Guard &guard, const Stmt &loop) {
  if (guard.stmt->kind != Kind::If) return nullptr;
  ExprPtr test = guard.stmt->condition;
  bool taken = guard.taken;
  for (; test->op == Op::Not || test->op == Op::Parentheses; test = test->args[0])
    taken ^= test->op == Op::Not;
  if (test->op != (taken ? Op::NotEqual : Op::Equal) || !test->args[0]->type.isInteger()) return nullptr;
  const Range &range = loop.ranges[0];
  const ExprPtr gap = test->args[0] - test->args[1];
  const ExprPtr firstGap = replaceVariable(gap, range.index, range.first);
  if (constantOf(slope(gap, range.index)).value_or(0) == 0 || !Changes(loop).precomputable(firstGap))
    return nullptr;
  return binary(Op::Greater, tripCount(range),
                select(binary(Op::Equal, firstGap, integer(0)), integer(1), integer(0)));
}

/// Whether it runs a few times upwards, as over the components of a vector.
bool isOverComponents(const Stmt &stmt) {
  if (stmt.kind != Kind::Do) return false;
  const Range &range = stmt.ranges[0];
  const auto trips = constantOf(tripCount(range)).value_or(0);
  return constantOf(range.first) && constantOf(range.step) == 1 && trips > 0 &&
         trips <= mostElementsInRegisters;
}

/// Returns the statements that must precede `loop`.
Body hoist(Draft &draft, Kernel &kernel, Stmt &loop, const Access &access) {
  const auto &guards = access.guards;
  if (guards.size() < 2 || guards.size() > 3 || (guards.size() == 3 && !isOverComponents(*guards[2].stmt)))
    return {};
  const Range *components = guards.size() == 3 ? guards[2].stmt->ranges.data() : nullptr;
  VariableSet varying = Changes(loop).variables();
  if (components) varying.erase(components->index);
  const ExprPtr isReached = holdsOnSomeTrip(guards[1], loop);
  if (!isReached || !std::ranges::all_of(access.subscripts(),
                                         [&](const ExprPtr &s) { return Changes(varying).precomputable(s); }))
    return {};

  Variable &copy = draft.newVariable(access.array()->name + "Own", access.array()->type);
  ExprPtr kept = reference(&copy);
  Stmt load = assignment(loop.location, kept, access.element);
  if (components) {
    copy.shape = Shape::Explicit;
    copy.bounds = {{components->first, components->last}};
    Range range = *components;
    range.index = kernel.privates.emplace_back(&draft.newVariable("component", range.index->type));
    kept = element(reference(&copy), {reference(components->index)});
    load = doLoop(loop.location, range,
                  {assignment(loop.location, element(reference(&copy), {reference(range.index)}),
                              replaceVariable(access.element, components->index, reference(range.index)))});
  }
  (components ? kernel.privateArrays : kernel.privates).push_back(&copy);
  modify(loop.body, [&](Stmt &stmt) {
    if (&stmt != access.stmt) return;
    replaceEachExpr(stmt, [&](const ExprPtr &expr) {
      return rewrite(expr, [&](const ExprPtr &node) { return node == access.element ? kept : nullptr; });
    });
  });
  return {conditional(loop.location, isReached, {std::move(load)})};
}

/// On a GPU, division and square roots have branches too.
bool hasBranch(const Stmt &stmt) {
  bool found = stmt.kind == Kind::If;
  walkExprs({stmt}, [&](const ExprPtr &node) {
    found = found || (node->type.isFloating() && (node->op == Op::Divide || node->name == "sqrt"));
  });
  return found;
}

/// Whether it can be evaluated anywhere, with no fault.
bool isHarmless(const ExprPtr &subscript, const Changes &changes) {
  return changes.precomputable(subscript) && !contains(subscript, [](const Expr &node) {
           return node.op == Op::Divide || node.name.starts_with("mod");
         });
}

} // namespace

std::vector<ExprPtr> elementsToPrefetch(const Kernel &kernel) {
  if (hasLoop(kernel.body) || kernel.fastestFirst.size() < kernel.band.size()) return {};
  const Changes changes(kernel.body);
  std::map<const Variable *, ExprPtr> guesses;
  walk(kernel.body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable && isHarmless(stmt.value, changes))
      guesses.emplace(stmt.target->variable, stmt.value);
  });
  const auto firstBranch = std::ranges::find_if(kernel.body, hasBranch);
  std::vector<ExprPtr> elements;
  VariableSet seen(kernel.privateArrays.begin(), kernel.privateArrays.end());
  for (const Access &access : accessesIn(kernel.body)) {
    if (!access.guards.empty() || access.skippable || !seen.insert(access.array()).second || access.write ||
        access.stmt - kernel.body.data() <= firstBranch - kernel.body.begin())
      continue;
    const ExprPtr guess = rewrite(access.element, [&](const ExprPtr &node) {
      return node->op == Op::Variable && guesses.contains(node->variable) ? guesses[node->variable] : nullptr;
    });
    // An array that lacks one of the indices is small, and in the cache already.
    if (access.array()->storage != Storage::Constant &&
        std::all_of(guess->args.begin() + 1, guess->args.end(),
                    [&](const ExprPtr &s) { return isHarmless(s, changes); }) &&
        std::ranges::all_of(kernel.band,
                            [&](const BandLoop &loop) { return mentions(guess, loop.range.index); }))
      elements.push_back(guess);
  }
  return elements;
}

void loadOutsideLoops(Draft &draft, Kernel &kernel) {
  const Changes changes(kernel.body);
  Body body;
  for (Stmt &stmt : kernel.body) {
    if (stmt.kind == Kind::Do && !isShort(stmt))
      for (const Access &access : accessesIn(stmt))
        if (!access.skippable && !changes.has(access.array()) && draft.hostData(access.array()))
          append(body, hoist(draft, kernel, stmt, access));
    body.push_back(std::move(stmt));
  }
  kernel.body = std::move(body);
}

void loadOutsideShortLoops(Draft &draft, Kernel &kernel, Body &body) {
  Body result;
  for (Stmt &stmt : body) {
    loadOutsideShortLoops(draft, kernel, stmt.body);
    loadOutsideShortLoops(draft, kernel, stmt.otherwise);
    if (isOverComponents(stmt)) {
      const Changes changes(stmt);
      Loads loads;
      for (const Access &access : accessesIn(stmt.body))
        if (access.guards.empty() && !access.skippable && draft.hostData(access.array()) &&
            changes.spare(access.element))
          loads.add(draft, kernel, access);
      rewrite(stmt.body, [&](const ExprPtr &node) { return loads.scalarOf(node); });
      append(result, std::move(loads.statements));
    }
    result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

void loadEarly(Draft &draft, Kernel &kernel) {
  const Changes changes(kernel.body);
  VariableSet stored;
  Loads loads;
  for (Stmt &stmt : kernel.body) {
    for (const Access &access : accessesIn(stmt)) {
      const Variable *array = access.array();
      const bool isShared =
          std::ranges::count(kernel.privateArrays, array) + std::ranges::count(kernel.scattered, array) == 0;
      if (stored.empty() || stmt.kind != Kind::Assign || access.write || access.skippable || !isShared ||
          !changes.has(array) || stored.contains(array) ||
          !std::ranges::all_of(access.subscripts(),
                               [&](const ExprPtr &s) { return changes.precomputable(s); }))
        continue;
      const ExprPtr scalar = loads.add(draft, kernel, access);
      stmt.value = rewrite(
          stmt.value, [&](const ExprPtr &node) { return equal(node, access.element) ? scalar : nullptr; });
    }
    const Changes own(stmt);
    std::ranges::copy_if(own.variables(), std::inserter(stored, stored.end()),
                         [](const Variable *variable) { return variable->rank() > 0; });
  }
  kernel.body.insert(kernel.body.begin(), loads.statements.begin(), loads.statements.end());
}

} // namespace f90cuda::transform
