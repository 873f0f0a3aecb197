#include "regions/parallelize/carried.h"

#include "analysis/scalars.h"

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

bool areOpposite(const Expr &one, const Expr &other) {
  static const std::set<std::set<Op>> opposites{
      {Op::Less, Op::GreaterEqual}, {Op::Greater, Op::LessEqual}, {Op::Equal, Op::NotEqual}};
  return opposites.contains({one.op, other.op}) && equal(one.args[0], other.args[0]) &&
         equal(one.args[1], other.args[1]);
}

/// Whether each branch of an IF chain sets it, and the last test takes what the one before it left.
bool isSetByChain(const Variable *scalar, const Stmt &stmt) {
  const auto *choice = stmt.as<If>();
  const auto *next = choice && choice->otherwise().size() == 1 ? choice->otherwise()[0].as<If>() : nullptr;
  if (!next || !Changes(choice->taken()).has(scalar) || !Changes(next->taken()).has(scalar)) return false;
  if (!next->otherwise().empty()) return isSetByChain(scalar, choice->otherwise()[0]);
  return contains(next->condition, [&](const Expr &last) {
    return contains(choice->condition, [&](const Expr &earlier) { return areOpposite(last, earlier); });
  });
}

/// A search's result, a value that goes with a flag, or one for each range of a number. A value that is kept
/// from one iteration to the next is read first, or set under a test and then always read.
bool looksSetFirst(const Variable *scalar, const Body &body) {
  const auto reads = [&](const Stmt &stmt) {
    bool found = false;
    forEachRead(stmt, [&](const ExprPtr &read) { found = found || mentions(read, scalar); });
    return found;
  };
  const Stmt *first = nullptr;
  bool isPlain = true;
  walk(body, [&](const Stmt &stmt) {
    const bool sets = assignedBy(stmt) == scalar;
    if (!first && (sets || reads(stmt))) first = &stmt;
    isPlain = isPlain && !(sets && (reads(stmt) || !stmt.is<Assign>())) && !(stmt.is<While>() && reads(stmt));
  });
  const auto setsInLoop = [&](const Stmt &stmt) { return stmt.is<Do, While>() && Changes(stmt).has(scalar); };
  return isPlain && first && !reads(*first) &&
         (contains(body, setsInLoop) ||
          contains(body, [&](const Stmt &stmt) { return isSetByChain(scalar, stmt); }) ||
          std::ranges::none_of(body, reads));
}

Body withCheckedReads(const Body &body, const Variable *scalar, const ExprPtr &own, const ExprPtr &isSet) {
  Body result;
  for (Stmt stmt : body) {
    if (assignedBy(stmt) == scalar) {
      result.push_back(makeAssign(stmt.location, own, stmt.get<Assign>().value));
      result.push_back(makeAssign(stmt.location, isSet, logical(true)));
      result.push_back(makeAssign(stmt.location, reference(scalar), own));
      continue;
    }
    bool reads = false;
    replaceEachExpr(stmt, [&](const ExprPtr &expr) {
      reads = reads || mentions(expr, scalar);
      return substitute(expr, scalar, own);
    });
    if (reads) result.push_back(makeAbandonIf(stmt.location, logicalNot(isSet)));
    for (Body &inner : bodiesOf(stmt)) inner = withCheckedReads(inner, scalar, own, isSet);
    result.push_back(std::move(stmt));
  }
  return result;
}

} // namespace

Body assumeSetFirst(Loop loop, const Variable *carried, Symbols &symbols) {
  Stmt nest = loop.stmt();
  Body &iteration = bodyAtDepth(nest, perfectNest(loop).size());
  if (!looksSetFirst(carried, iteration) ||
      analysis::readsOf(carried, loop) != analysis::readsOf(carried, iteration))
    return {};
  const ExprPtr own = symbols.newScalar(carried->name, carried->type);
  const ExprPtr isSet = symbols.newScalar(carried->name + "IsSet", logicalType);
  iteration = withCheckedReads(iteration, carried, own, isSet);
  iteration.insert(iteration.begin(), {makeAssign(loop.location(), own, number(0, own->type)),
                                       makeAssign(loop.location(), isSet, logical(false))});
  return {nest};
}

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
