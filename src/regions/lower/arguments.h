// Makes a dummy another name for its actual argument.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// No value for an absent argument.
std::optional<Value> lowerActual(Lowering &state, const ir::ExprPtr &arg, loops::Body &out);
/// Of the current frame's procedure.
void bindDummies(Lowering &state, const std::vector<std::optional<Value>> &actuals, loops::Body &out);

} // namespace f90cuda::regions
