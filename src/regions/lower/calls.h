// Inlining. A dummy becomes another name for its actual argument, so the callee's effects need no summary:
// they are simply there for the loop analyses to see.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Returns a function's result.
Value lowerCall(Lowering &state, const ir::Expr &expr, loops::Body &out);
/// The same for a callee that has been chosen.
Value lowerCallOf(Lowering &state, const ir::Expr &expr, const ir::Procedure &callee, loops::Body &out);

} // namespace f90cuda::regions
