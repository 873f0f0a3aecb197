// Integer expressions as sums of products.
#pragma once

#include "loops/expr.h"

#include <functional>

namespace f90cuda::analysis {

/// Factors are whatever is not a sum, a product or a constant.
struct Term {
  std::int64_t coefficient = 0;
  std::vector<ir::ExprPtr> factors;
};
using Polynomial = std::vector<Term>;

/// A factor of a product is not multiplied out if `keepWhole` says so.
Polynomial expand(const ir::ExprPtr &expr, const std::function<bool(const ir::ExprPtr &)> &keepWhole = {});
ir::ExprPtr toExpr(const Term &term);
ir::ExprPtr toExpr(const Polynomial &polynomial);
/// Multiplied out, with like terms gathered.
inline ir::ExprPtr simplified(const ir::ExprPtr &expr) { return toExpr(expand(expr)); }
/// Whether two integer expressions are equal once they are multiplied out.
bool areEqual(const ir::ExprPtr &one, const ir::ExprPtr &other);
/// The same for all the subscripts of two elements of one array.
bool sameElement(const ir::ExprPtr &one, const ir::ExprPtr &other);
bool sameFactors(const std::vector<ir::ExprPtr> &left, const std::vector<ir::ExprPtr> &right);
/// By how much `expr` grows when `index` grows by one: 0 if it does not mention it, null if that depends on
/// it.
ir::ExprPtr slope(const ir::ExprPtr &expr, const ir::Variable *index);
/// Whether a conversion between integer kinds keeps the value in any program that does not overflow.
bool isTransparent(const ir::Expr &expr);

} // namespace f90cuda::analysis
