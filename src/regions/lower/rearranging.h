// The intrinsics that rearrange an array. Most only change how it is subscripted.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// TRANSPOSE, SPREAD and RESHAPE.
Value lowerRearranging(Lowering &state, const ir::Expr &call, loops::Body &out);
/// CSHIFT and EOSHIFT.
Value lowerShift(Lowering &state, const ir::Expr &call, loops::Body &out);
/// PACK and UNPACK.
Value lowerPacking(Lowering &state, const ir::Expr &call, loops::Body &out);

} // namespace f90cuda::regions
