// Stands in for a call whose callee only the link will have. It adds no statement, but makes host data of
// everything that the callee can reach through its arguments, so that the guard offers it.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

Value lowerOpaqueCall(Lowering &state, const ir::Expr &call, loops::Body &out);

} // namespace f90cuda::regions
