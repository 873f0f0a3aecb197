// Breaks a running sum into three parallel steps. Stream compaction is the same thing, with a counter.
//
//     do i                          do i;  added(i) = merge(1, 0, keep(i));  end do
//       if (keep(i)) then           added = the sum of those before each
//         k = k + 1          =>     do i;  own = k + added(i)
//         b(k) = a(i)                 if (keep(i)) then;  own = own + 1;  b(own) = a(i);  end if
//       end if                      end do
//     end do                        k = k + added(last + 1)
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// The statements that replace `loop`, one of the region's, in which `sum` is carried; or nothing.
loops::Body splitScan(loops::Loop loop, const ir::Variable *sum, loops::Region &region);

} // namespace f90cuda::regions
