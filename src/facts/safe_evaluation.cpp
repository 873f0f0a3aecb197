#include "facts/safe_evaluation.h"

#include "facts/designators.h"
#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;

bool isInquiry(const Expr &expr) {
  return expr.op == Op::LowerBound || expr.op == Op::UpperBound || expr.op == Op::Extent;
}

bool isRepeatable(const ExprPtr &expr) {
  if (!expr) return true;
  if (isInquiry(*expr) || isDesignator(*expr)) {
    const ExprPtr &object = isInquiry(*expr) ? expr->args[0] : expr;
    if (!isDesignator(*object) || object->op == Op::Substring) return false;
    return std::ranges::all_of(
        pathOf(object), [](const Part &part) { return std::ranges::all_of(part.subscripts, isRepeatable); });
  }
  if (expr->op == Op::Triplet) return std::ranges::all_of(expr->args, isRepeatable);
  const bool operation = (expr->op >= Op::Convert && expr->op <= Op::NotEquivalent) ||
                         expr->op == Op::Constant || infoOf(*expr).isRepeatable;
  return operation && expr->rank == 0 && expr->type.isArithmeticOrLogical() &&
         expr->type.category != Category::Complex && expr->type.kind <= 8 &&
         std::ranges::all_of(expr->args, isRepeatable);
}

bool isAlwaysSafe(const ExprPtr &expr) {
  if (!expr) return true;
  if (isInquiry(*expr) || isDesignator(*expr)) {
    const Path path = pathOf(isInquiry(*expr) ? expr->args[0] : expr);
    return std::ranges::all_of(path, [&](const Part &part) {
      const bool descriptorOnly = isInquiry(*expr) && &part == &path.back();
      const Variable &variable = *part.variable;
      const bool trusted =
          variable.shape == Shape::Explicit && std::ranges::all_of(part.subscripts, [](auto &subscript) {
            return constantOf(subscript).has_value();
          });
      return !variable.optional && (descriptorOnly || !variable.isIndirect()) &&
             (part.subscripts.empty() || trusted);
    });
  }
  const bool divides = expr->op == Op::Divide || infoOf(*expr).isRemainder;
  if (divides && constantOf(expr->args[1]).value_or(0) <= 0) return false;
  return expr->op != Op::Power && !expr->type.isFloating() && std::ranges::all_of(expr->args, isAlwaysSafe);
}

} // namespace f90cuda::facts
