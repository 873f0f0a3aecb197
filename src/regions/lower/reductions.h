// The reduction intrinsics, as the loops that a person would write. The loop analyses then find the
// reductions again, so that both spellings share one mechanism.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

Value lowerReduction(Lowering &state, const ir::Expr &call, loops::Body &out);

} // namespace f90cuda::regions
