// Brings subscripts and bounds into terms of loop indices and of values that the launcher knows. Scalars give
// way to their values, and the launcher reads the integer and logical elements that never change.
//
//     do i = lo(1), hi(1);  m = i - 1;  a(i) = b(m)    =>    do i = loElement, hiElement;  a(i) = b(i - 1)
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

void substituteKnownValues(loops::Region &region);

} // namespace f90cuda::regions
