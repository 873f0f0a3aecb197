// Array expressions that are actual arguments. gfortran evaluates each into a temporary, and so may a region.
#pragma once

#include "ir/stmt.h"

namespace f90cuda::frontend {

/// Those that the statement evaluates once, unconditionally, and for which a variable could stand.
std::vector<ir::ExprPtr> arrayArgumentsOf(const ir::Stmt &stmt);
/// Takes them out of `reductions`, at any depth.
void forgetArrayArguments(ir::Body &body);

} // namespace f90cuda::frontend
