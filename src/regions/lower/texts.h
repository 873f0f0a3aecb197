// Kernels have no characters, but they often test an option's name. The host makes such a comparison.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Has a shape but no elements. Its `whole`, if any, is a constant or a path.
Value lowerText(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);
ir::ExprPtr textsMatch(Lowering &state, const ir::ExprPtr &left, const ir::ExprPtr &right, loops::Body &out);

} // namespace f90cuda::regions
