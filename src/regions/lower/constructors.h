// Array and structure constructors, and named constants.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

Value lowerConstant(Lowering &state, const ir::Variable &variable, loops::Body &out);
Value lowerLiteral(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);
Value lowerStructure(Lowering &state, const ir::Expr &expr, loops::Body &out);

} // namespace f90cuda::regions
