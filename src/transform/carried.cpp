#include "transform/carried.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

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
    if (stmt.kind != Kind::Assign || stmt.target->op != Op::Variable || !changes.spare(stmt.value))
      return nullptr;
    expr = replaceVariable(expr, stmt.target->variable, stmt.value);
  }
  return expr;
}

} // namespace

Body recomputePrevious(Draft &draft, const Stmt &loop, const Variable *carried) {
  const Range &range = loop.ranges[0];
  const Stmt *update = soleChanger(carried, loop.body);
  VariableSet varying = Changes(loop).variables();
  varying.erase(range.index);
  if (!update || update->kind != Kind::Assign || hasJump(loop.body) || !Changes(varying).spare(update->value))
    return {};
  const ExprPtr index = reference(range.index);
  const ExprPtr entry = reference(&draft.newVariable(carried->name + "Before", carried->type));
  const ExprPtr previous = replaceVariable(update->value, range.index, index - range.step);
  Stmt result = loop;
  result.body.insert(result.body.begin(),
                     assignment(loop.location, update->target,
                                select(binary(Op::Equal, index, range.first), entry, previous)));
  return {assignment(loop.location, entry, update->target), result};
}

Body keepBestValue(Draft &draft, const Stmt &loop, const Variable *carried) {
  const Changes changes(loop);
  Stmt result = loop;
  Stmt *innermost = &result;
  ExprPtr runs = logical(true);
  for (const Stmt *level : perfectNest(loop)) {
    if (level != &loop) innermost = innermost->body.data();
    runs = binary(Op::And, runs, binary(Op::Greater, tripCount(level->ranges[0]), integer(0)));
  }
  const Stmt *found = soleChanger(carried, innermost->body);
  if (!found || found->kind != Kind::If || !found->otherwise.empty() || hasJump(loop.body) ||
      !changes.precomputable(runs) || found->condition->op < Op::Less || found->condition->op > Op::Greater)
    return {};
  Stmt &contest = innermost->body[found - innermost->body.data()];
  std::vector<ExprPtr> sides = contest.condition->args;
  const std::size_t held = mentions(sides[0], carried) ? 0 : 1;
  const ExprPtr holder = sides[held];
  const Changes places(contest.body);
  bool isOnlyChangedThere = true;
  walk(holder, [&](const ExprPtr &node) {
    if (node->op == Op::Variable && changes.has(node->variable))
      isOnlyChangedThere = isOnlyChangedThere && soleChanger(node->variable, innermost->body) == &contest;
  });
  if (!isOnlyChangedThere || !readsArray(holder) || !places.spare(sides[1 - held]) ||
      !equal(after(contest.body, holder), sides[1 - held]))
    return {};
  sides[held] = reference(&draft.newVariable("best", holder->type));
  contest.body.insert(contest.body.begin(), assignment(contest.location, sides[held], sides[1 - held]));
  contest.condition = withArgs(*contest.condition, sides);
  return {conditional(loop.location, runs, {assignment(loop.location, sides[held], holder)}), result};
}

} // namespace f90cuda::transform
