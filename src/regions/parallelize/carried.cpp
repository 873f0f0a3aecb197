#include "regions/parallelize/carried.h"

#include "loops/changes.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The one statement of `body` that changes the variable, at any depth. Or null.
const Stmt *soleChanger(const Variable *variable, const Body &body) {
  const auto changes = [&](const Stmt &stmt) { return Changes(stmt).has(variable); };
  return std::ranges::count_if(body, changes) == 1 ? &*std::ranges::find_if(body, changes) : nullptr;
}

/// The value that `expr` has after `branch`, if that only gives scalars values that it does not change.
ExprPtr after(const Body &branch, ExprPtr expr) {
  const Changes changes(branch);
  if (changes.variables().size() != branch.size()) return nullptr;
  for (const Stmt &stmt : branch) {
    const Assign *assign = asScalarAssign(stmt);
    if (!assign || !changes.isInvariant(assign->value)) return nullptr;
    expr = substitute(expr, assign->target->variable, assign->value);
  }
  return expr;
}

} // namespace

Body recomputePrevious(Loop loop, const Variable *carried, Symbols &symbols) {
  const Range &range = loop->range;
  const Stmt *changer = soleChanger(carried, loop->body);
  const Assign *update = changer ? changer->as<Assign>() : nullptr;
  if (!update || hasJump(loop->body) || !Changes(loop).without(range.index).isInvariant(update->value))
    return {};
  const ExprPtr index = reference(range.index);
  const ExprPtr entry = symbols.newScalar(carried->name + "Before", carried->type);
  const ExprPtr previous = substitute(update->value, range.index, index - range.step);
  Body body{makeAssign(loop.location(), update->target,
                       select(binary(Op::Equal, index, range.first), entry, previous))};
  append(body, loop->body);
  return {makeAssign(loop.location(), entry, update->target), withBody(loop, std::move(body))};
}

Body keepBestValue(Loop loop, const Variable *carried, Symbols &symbols) {
  const Changes changes(loop);
  const std::vector<Loop> nest = perfectNest(loop);
  ExprPtr runs = logical(true);
  for (const Loop level : nest)
    runs = binary(Op::And, runs, binary(Op::Greater, tripCount(level->range), integer(0)));
  Stmt result = loop.stmt();
  Body &innermost = bodyAtDepth(result, nest.size());
  const Stmt *found = soleChanger(carried, innermost);
  If *test = found ? innermost[found - innermost.data()].as<If>() : nullptr;
  if (!test || !test->otherwise().empty() || hasJump(loop->body) || !changes.isPrecomputable(runs) ||
      !isComparison(test->condition->op))
    return {};
  std::vector<ExprPtr> sides = test->condition->args;
  const std::size_t bestSide = mentions(sides[0], carried) ? 0 : 1;
  const ExprPtr bestSoFar = sides[bestSide];
  const ExprPtr candidate = sides[1 - bestSide];
  const bool changesElsewhere = contains(bestSoFar, [&](const Expr &node) {
    return node.op == Op::Variable && changes.has(node.variable) &&
           soleChanger(node.variable, innermost) != found;
  });
  if (changesElsewhere || !readsArray(bestSoFar) || !Changes(test->taken()).isInvariant(candidate) ||
      !equal(after(test->taken(), bestSoFar), candidate))
    return {};
  const ExprPtr best = sides[bestSide] = symbols.newScalar("best", bestSoFar->type);
  test->taken().insert(test->taken().begin(), makeAssign(found->location, best, candidate));
  test->condition = withArgs(*test->condition, sides);
  return {makeIf(loop.location(), runs, {makeAssign(loop.location(), best, bestSoFar)}), result};
}

} // namespace f90cuda::regions
