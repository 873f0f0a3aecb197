#include "analysis/updates.h"

#include <algorithm>
#include <map>

namespace f90cuda::analysis {

using namespace loops;

namespace {

std::optional<Combine> combineOf(const Expr &expr) {
  static const std::map<Intrinsic, Combine> functions = {{Intrinsic::Max, Combine::Max},
                                                         {Intrinsic::Min, Combine::Min},
                                                         {Intrinsic::Iand, Combine::BitAnd},
                                                         {Intrinsic::Ior, Combine::BitOr},
                                                         {Intrinsic::Ieor, Combine::BitXor}};
  switch (expr.op) {
  case Op::Add:
  case Op::Subtract: return Combine::Sum;
  case Op::Multiply: return Combine::Product;
  case Op::And: return Combine::And;
  case Op::Or: return Combine::Or;
  case Op::NotEquivalent: return Combine::Xor;
  case Op::Intrinsic:
    if (const auto found = functions.find(intrinsicOf(expr)); found != functions.end()) return found->second;
    return std::nullopt;
  default: return std::nullopt;
  }
}

/// A change of precision, which moves a sum by rounding only; or parentheses that fix no order of rounding.
bool onlyRounds(const Expr &expr) {
  if (expr.op == Op::Parentheses) return !expr.type.isFloating();
  return expr.op == Op::Convert && expr.type.category == expr.args[0]->type.category;
}

/// Whether `target` is an operand of a chain of one operation, and is not subtracted.
bool isOperandOf(const ExprPtr &expr, const ExprPtr &target, Combine combine) {
  if (equal(expr, target)) return true;
  if (onlyRounds(*expr))
    return expr->type.kind >= target->type.kind && isOperandOf(expr->args[0], target, combine);
  if (combineOf(*expr) != combine) return false;
  return isOperandOf(expr->args[0], target, combine) ||
         (expr->op != Op::Subtract && isOperandOf(expr->args[1], target, combine));
}

int usesOf(const Variable *variable, const ExprPtr &expr) {
  int uses = 0;
  walk(expr,
       [&](const ExprPtr &node) { uses += node->op == Op::Variable && node->variable == variable ? 1 : 0; });
  return uses;
}

ExprPtr withoutOperand(const ExprPtr &sum, const ExprPtr &target) {
  if (equal(sum, target)) return nullptr;
  if (onlyRounds(*sum)) {
    const ExprPtr rest = withoutOperand(sum->args[0], target);
    return rest ? convert(rest, sum->type) : nullptr;
  }
  const bool onLeft = mentions(sum->args[0], rootOf(target));
  const ExprPtr rest = withoutOperand(sum->args[onLeft ? 0 : 1], target);
  const ExprPtr &other = sum->args[onLeft ? 1 : 0];
  if (rest) return binary(sum->op, rest, other);
  return sum->op == Op::Add ? other : makeExpr({.op = Op::Negate, .type = other->type, .args = {other}});
}

Op mirrored(Op op) {
  static const std::map<Op, Op> mirror = {{Op::Less, Op::Greater},
                                          {Op::LessEqual, Op::GreaterEqual},
                                          {Op::Greater, Op::Less},
                                          {Op::GreaterEqual, Op::LessEqual}};
  return mirror.at(op);
}

Op negated(Op op) {
  static const std::map<Op, Op> negation = {{Op::Less, Op::GreaterEqual},
                                            {Op::LessEqual, Op::Greater},
                                            {Op::Greater, Op::LessEqual},
                                            {Op::GreaterEqual, Op::Less}};
  return negation.at(op);
}

ExprPtr bare(const ExprPtr &expr) { return expr->op == Op::Parentheses ? bare(expr->args[0]) : expr; }

/// Finds the comparison of what `update` assigns with its target, among the conjuncts of `condition`.
std::optional<ArgMax> comparisonIn(ExprPtr condition, const Assign &update, bool isWhole) {
  condition = bare(condition);
  if (condition->op == Op::And) {
    auto found = comparisonIn(condition->args[0], update, false);
    return found ? found : comparisonIn(condition->args[1], update, false);
  }
  const bool isNegated = condition->op == Op::Not;
  if (isNegated) condition = bare(condition->args[0]);
  Op op = condition->op;
  if (!isComparison(op) || op == Op::Equal || op == Op::NotEqual) return std::nullopt;
  const bool bestIsLeft = equal(condition->args[0], update.target);
  if (!equal(condition->args[bestIsLeft ? 0 : 1], update.target) ||
      !equal(bare(condition->args[bestIsLeft ? 1 : 0]), bare(update.value)))
    return std::nullopt;
  if (bestIsLeft) op = mirrored(op);
  const bool takesNaN = isNegated && update.target->type.isFloating();
  if (takesNaN && !isWhole) return std::nullopt;
  return ArgMax{update.target->variable, update.value, isNegated ? negated(op) : op, takesNaN, {}};
}

} // namespace

std::optional<Combine> updateOf(const Stmt &stmt) {
  const auto *assign = stmt.as<Assign>();
  if (!assign || usesOf(rootOf(assign->target), assign->value) != 1) return std::nullopt;
  const ExprPtr &value = assign->value;
  const auto combine = combineOf(onlyRounds(*value) ? *value->args[0] : *value);
  return combine && isOperandOf(value, assign->target, *combine) ? combine : std::nullopt;
}

ExprPtr incrementOf(const Stmt &stmt) {
  const auto &[target, value] = stmt.get<Assign>();
  return withoutOperand(value, target);
}

std::optional<ArgMax> argMaxOf(const Stmt &stmt) {
  const auto *choice = stmt.as<If>();
  if (!choice || !choice->otherwise().empty() || !std::ranges::all_of(choice->taken(), asScalarAssign))
    return std::nullopt;
  for (const Stmt &candidate : choice->taken()) {
    const auto &update = candidate.get<Assign>();
    std::optional<ArgMax> found = comparisonIn(choice->condition, update, true);
    if (!found || usesOf(found->best, choice->condition) != 1) continue;
    for (const Stmt &neighbour : choice->taken()) {
      const auto &other = neighbour.get<Assign>();
      const bool disturbs = mentions(other.value, found->best) ||
                            mentions(update.value, other.target->variable) ||
                            (&other != &update && other.target->variable == found->best);
      if (disturbs) return std::nullopt;
      if (&other != &update) found->companions.push_back(other.target->variable);
    }
    return found;
  }
  return std::nullopt;
}

} // namespace f90cuda::analysis
