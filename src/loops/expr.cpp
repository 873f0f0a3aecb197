#include "loops/expr.h"

namespace f90cuda::loops {

bool isComparison(Op op) { return op >= Op::Less && op <= Op::Greater; }

bool isRandomDraw(const Expr &expr) { return calls(expr, Intrinsic::RandomDraw); }

bool readsArray(const ExprPtr &expr) {
  return contains(expr, [](const Expr &node) { return node.op == Op::Index; });
}

ExprPtr real(double value, Type type) { return makeExpr({.op = Op::Constant, .type = type, .value = value}); }

ExprPtr substitute(const ExprPtr &expr, const Variable *old, const ExprPtr &replacement) {
  return rewrite(expr, [&](const ExprPtr &node) {
    return node->op == Op::Variable && node->variable == old ? convert(replacement, node->type) : nullptr;
  });
}

ExprPtr tripOf(const Range &range) {
  const ExprPtr index = convert(reference(range.index), indexType);
  if (constantOf(range.step) == -1) return range.first - index;
  return binary(Op::Divide, index - range.first, range.step);
}

bool hasUnitStep(const Range &range) {
  const auto step = constantOf(range.step);
  return step == 1 || step == -1;
}

} // namespace f90cuda::loops
