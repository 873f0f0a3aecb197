// MATMUL and RANDOM_NUMBER. Outside loops they become calls of the runtime's own kernels.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

Value lowerMatmul(Lowering &state, const ir::Expr &call, loops::Body &out);
void lowerRandomNumber(Lowering &state, const ir::ExprPtr &harvest, loops::Body &out);

} // namespace f90cuda::regions
