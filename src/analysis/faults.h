// Whether an expression may be evaluated where the program would not have.
#pragma once

#include "analysis/accesses.h"

namespace f90cuda::analysis {

/// Whether it divides whole numbers only by positive constants, and each of its elements is also that of an
/// access that `isSure`.
bool cannotFault(const ir::ExprPtr &expr, const std::vector<Access> &accesses = {},
                 bool (Access::*isSure)() const = &Access::isMadeOnce);

} // namespace f90cuda::analysis
