// Gives a temporary whose size differs between iterations the size of the largest.
//
//     do i = 1, n;  declare w(min(n, i+2) - max(1, i-2) + 1)     =>     declare w(5)
#pragma once

#include "loops/stmt.h"

namespace f90cuda::regions {

/// Sizes that have no evident bound are left as they are.
void boundTemporaries(loops::Body &body);

} // namespace f90cuda::regions
