// Spells an integer that is set and then clamped as one expression, which isl and the other passes follow.
//
//     last = first + 31;  if (last > n) last = n    =>    last = min(first + 31, n)
#pragma once

#include "loops/stmt.h"

namespace f90cuda::regions {

void spellClampsAsExtrema(loops::Body &body);

} // namespace f90cuda::regions
