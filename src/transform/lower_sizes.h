// Gives a temporary whose size differs between iterations the size of the largest.
//
//     do i = 1, n;  allocate w(min(n, i+2) - max(1, i-2) + 1)     =>     allocate w(5)
#pragma once

#include "ir/stmt.h"

namespace f90cuda::transform {

/// Sizes that have no evident bound are left as they are.
void boundTemporaries(ir::Body &body);

} // namespace f90cuda::transform
