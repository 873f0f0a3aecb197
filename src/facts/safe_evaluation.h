// Which expressions the added code may evaluate ahead of the statement that has them.
#pragma once

#include "ir/expr.h"

namespace f90cuda::facts {

/// LowerBound, UpperBound or Extent.
bool isInquiry(const ir::Expr &expr);
/// Whether it is a scalar that can be written out and evaluated a second time, at little cost and with no
/// side effect; or a designator whose subscripts are made of such.
bool isRepeatable(const ir::ExprPtr &expr);
/// Whether it can be evaluated even where the program would not have done so.
bool isAlwaysSafe(const ir::ExprPtr &expr);

} // namespace f90cuda::facts
