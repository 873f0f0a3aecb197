// Turns forward jumps into IF constructs where it can, so that the loop analyses see conditions and not
// labels.
//
//     if (h <= peak) goto 30;  peak = h;  30 continue     =>     if (.not. (h <= peak)) peak = h
#pragma once

#include "ir/stmt.h"

namespace f90cuda::transform {

void structureJumps(ir::Body &body);

} // namespace f90cuda::transform
