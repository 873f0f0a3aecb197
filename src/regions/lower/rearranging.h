// The intrinsics that rearrange an array. Most only change how it is subscripted.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// TRANSPOSE, SPREAD and RESHAPE.
Value lowerRearranging(Lowering &state, const ir::Expr &call, loops::Body &out);
/// TRANSFER between arrays whose elements are as large, or are complex numbers and their parts.
Value lowerTransfer(Lowering &state, const ir::Expr &call, loops::Body &out);
/// CSHIFT and EOSHIFT.
Value lowerShift(Lowering &state, const ir::Expr &call, loops::Body &out);
/// PACK and UNPACK.
Value lowerPacking(Lowering &state, const ir::Expr &call, loops::Body &out);

} // namespace f90cuda::regions
