// Turns forward jumps into IF constructs where it can, so that the loop analyses see conditions and not
// labels.
//
//     if (h <= peak) goto 30;  peak = h;  30 continue     =>     if (.not. (h <= peak)) peak = h
#pragma once

#include "loops/stmt.h"

namespace f90cuda::regions {

void structureJumps(loops::Body &body);

} // namespace f90cuda::regions
