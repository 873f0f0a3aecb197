// For one element of a table that each iteration stores first, and then may read like any other.
//
//     do i                            do i
//       if (c) t(2) = e         =>      if (c) own = e
//       x(i) = t(k)                     x(i) = merge(own, t(k), c .and. k == 2)
//     end do                          end do;  if (c) t(2) = own
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// The statements that replace `loop`, or nothing.
loops::Body privatizeElement(loops::Loop loop, const ir::Variable *array, loops::Region &region);

} // namespace f90cuda::regions
