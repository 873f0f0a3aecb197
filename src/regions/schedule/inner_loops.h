// A device thread waits for each load of its inner loops, because nvcc cannot move one ahead of the store of
// the trip before. So elements stay in registers (see registers.h), and a small trip's loads start in
// batches.
//
//     do k = 2, n                  previous = x(1)
//       x(k) = x(k-1)*c(k)   =>    for each whole batch of trips, and then one by one
//     end do                         cAhead(0:3) = c(k:k+3)
//                                    four times:  latest = previous*cAhead(ahead)
//                                                 x(k) = latest;  previous = latest;  k = k + 1
#pragma once

#include "loops/plan.h"
#include "loops/symbols.h"

namespace f90cuda::regions {

/// After this, the loops of the plan's kernels can no longer be analysed.
void pipelineInnerLoops(loops::Plan &plan, loops::Symbols &symbols);

} // namespace f90cuda::regions
