// Expressions for how large a real or complex value is, with which sums are watched for overflow.
#pragma once

#include "loops/expr.h"

namespace f90cuda::loops {

ir::Type partType(ir::Type type);
/// The square of it, for a complex value.
ir::ExprPtr magnitude(const ir::ExprPtr &value);
/// No less than the magnitude of either part.
ir::ExprPtr sizeIn(ir::Type type, const ir::ExprPtr &value);
ir::ExprPtr isFinite(const ir::ExprPtr &value);

} // namespace f90cuda::loops
