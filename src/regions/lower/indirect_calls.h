// A call through a procedure pointer or a dummy procedure becomes a choice among the procedures whose
// addresses the file takes. The launcher compares the addresses.
//
//     y = force(x)    =>    if (force is spring) y = <spring's body>;  else if (...) ...;  else abandon
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Throws a Refusal.
Value lowerIndirectCall(Lowering &state, const ir::Expr &call, loops::Body &out);

} // namespace f90cuda::regions
