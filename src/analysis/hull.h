// The smallest and largest values of subscripts over the loops around them, as expressions.
#pragma once

#include "analysis/accesses.h"

namespace f90cuda::analysis {

/// Bounds on one subscript of all the accesses, over the DO loops among their guards. Conditions are ignored.
/// Both are null if a subscript is not linear in those loops.
ir::Bounds hullOf(const std::vector<Access> &accesses, std::size_t dimension);

} // namespace f90cuda::analysis
