// Elemental intrinsics and inquiries. The other families have files of their own.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

Value lowerIntrinsic(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);
/// One element of it, from the lowered arguments.
ir::ExprPtr elementalIntrinsic(const Lowering &state, const ir::Expr &call, std::vector<ir::ExprPtr> args);
/// Null if the reference has none there.
ir::ExprPtr argument(const ir::Expr &call, int position);
/// Null if it is absent. One that may be absent at run time is left to the original code when it is.
ir::ExprPtr optionalArgument(Lowering &state, const ir::Expr &call, int position, loops::Body &out);
/// Counted from 0. `dim` may be null.
int dimensionOf(const ir::ExprPtr &dim, int otherwise);

} // namespace f90cuda::regions
