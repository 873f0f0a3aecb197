// Array expressions that are actual arguments, and functions' array results. gfortran evaluates each into a
// temporary, and so may the code that is added.
#pragma once

#include "ir/stmt.h"

namespace f90cuda::frontend {

/// Of this node alone.
bool hasSideEffects(const ir::Expr &node);
/// Those that the statement evaluates once, unconditionally, and for which a variable could stand.
std::vector<ir::ExprPtr> arrayArgumentsOf(const ir::Stmt &stmt);
/// The same for calls of PURE functions whose results may be large, once `reductions` is complete.
std::vector<ir::ExprPtr> arrayCallsOf(const ir::Stmt &stmt);
/// Takes the arguments out of `reductions`, at any depth.
void forgetArrayArguments(ir::Body &body);

} // namespace f90cuda::frontend
