// Moves a loop's error tests to a loop of their own, which stores nothing. What remains needs no checkpoint,
// runs only iterations that the original runs, and may take any schedule.
//
//     do i;  if (m(i) < 0) stop;  d(c(i)) = d(c(i)) + m(i);  end do
//         =>    do i;  if (m(i) < 0) abandon;  end do;   do i;  d(c(i)) = d(c(i)) + m(i);  end do
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// Returns the two loops. Or nothing, if the tests are costly or need what the loop stores.
loops::Body testErrorsFirst(const analysis::NestAnalysis &nest, const analysis::LiveTest &isLive,
                            loops::Region &region);

} // namespace f90cuda::regions
