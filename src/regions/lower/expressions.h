// Expressions as Values.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

Value lowerValue(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);
ir::ExprPtr lowerScalar(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);
/// Without the conversions that Flang adds.
ir::ExprPtr lowerSubscript(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);
/// With `ofArray`, a scalar is evaluated before any element is stored.
Value lowerOperand(Lowering &state, const ir::ExprPtr &expr, bool ofArray, loops::Body &out);
/// An elemental operation or intrinsic.
Value lowerElementwise(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);

} // namespace f90cuda::regions
