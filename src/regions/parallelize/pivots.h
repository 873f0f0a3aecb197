// Splits loops whose iterations read one element, or one row, that one of them may store.
//
//     do i = 1, n                  do i = 1, p - 1;  a(i) = a(i) - a(p);  end do
//       a(i) = a(i) - a(p)   =>    if (1 <= p .and. p <= n) a(p) = a(p) - a(p)
//                                  do i = p + 1, n;  a(i) = a(i) - a(p);  end do
#pragma once

#include "analysis/live_out.h"

namespace f90cuda::regions {

/// The statements that replace `loop`, if the pieces are independent in `array`. Or nothing.
loops::Body splitAtPivots(loops::Loop loop, const ir::Variable *array, const analysis::LiveTest &isLive,
                          const loops::Region &region);

} // namespace f90cuda::regions
