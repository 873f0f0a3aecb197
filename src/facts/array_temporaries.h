// Besides reductions, ir::Stmt::reductions lists the array expressions that are actual arguments. A region
// computes one into an allocatable array, which takes its place in the statement.
#pragma once

#include "ir/intrinsics.h"

namespace f90cuda::facts {

inline bool needsArrayTemporary(const ir::Expr &listed) { return !ir::infoOf(listed).mayBeOwnRegion; }

} // namespace f90cuda::facts
