#include "analysis/intervals.h"

#include "analysis/polynomial.h"

#include <optional>

namespace f90cuda::analysis {

using namespace loops;

namespace {

using IntervalOp = IntervalExpr::Op;

/// The operation, and how many of the expression's operands it takes.
std::optional<std::pair<IntervalOp, std::size_t>> counterpartOf(const Expr &expr) {
  switch (expr.op) {
  case Op::Negate: return {{IntervalOp::Negate, 1}};
  case Op::Add: return {{IntervalOp::Add, 2}};
  case Op::Subtract: return {{IntervalOp::Subtract, 2}};
  case Op::Multiply: return {{IntervalOp::Multiply, 2}};
  case Op::Divide: return {{IntervalOp::Divide, 2}};
  default: break;
  }
  switch (intrinsicOf(expr)) {
  case Intrinsic::Min: return {{IntervalOp::Min, 2}};
  case Intrinsic::Max: return {{IntervalOp::Max, 2}};
  case Intrinsic::Mod: return {{IntervalOp::Mod, 2}};
  case Intrinsic::Modulo: return {{IntervalOp::Modulo, 2}};
  case Intrinsic::Abs: return {{IntervalOp::Abs, 1}};
  case Intrinsic::Merge: return {{IntervalOp::Either, 2}};
  default: return std::nullopt;
  }
}

} // namespace

IntervalExpr IntervalScope::valuesOf(const ExprPtr &expr) const {
  if (isKnown(expr)) return {.op = IntervalOp::Exactly, .value = expr};
  if (isTransparent(*expr)) return valuesOf(expr->args[0]);
  if (expr->op == Op::Variable && indices.contains(expr->variable)) return indices.at(expr->variable);
  const auto counterpart = counterpartOf(*expr);
  if (!counterpart) return {};
  IntervalExpr result{.op = counterpart->first};
  for (const ExprPtr &operand : std::span(expr->args).first(counterpart->second)) {
    // A hash may overflow before it is reduced to a subscript.
    const bool mayWrap = (expr->op == Op::Intrinsic || expr->op == Op::Divide) && operand->type.kind < 8 &&
                         !isKnown(operand) &&
                         contains(operand, [](const Expr &node) { return node.op == Op::Multiply; });
    IntervalExpr values = valuesOf(operand);
    if (mayWrap) values = {.op = IntervalOp::Wrapped, .args = {values}, .type = operand->type};
    result.args.push_back(std::move(values));
  }
  return result;
}

IntervalRange IntervalScope::boundsOf(const Range &range) const {
  return {valuesOf(range.first), valuesOf(range.last), valuesOf(range.step)};
}

} // namespace f90cuda::analysis
