// A scalar that every iteration leaves with the same value, such as an error flag, is set after the loops.
//
//     do j                          do j
//       ...;  flag = 0      =>        ...
//                                   if (trips > 0) flag = 0
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

void sinkFinalValues(loops::Body &body);

} // namespace f90cuda::regions
