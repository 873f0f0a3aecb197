// Turns the sums into elements that iterations share into Accumulates. A device makes those atomic. A CPU's
// thread keeps a tally of its own for each of the host's arrays.
//
//     h(bin(i)) = h(bin(i)) + w(i)    =>    h(bin(i)) += w(i)
#pragma once

#include "loops/host_view.h"
#include "loops/plan.h"

namespace f90cuda::regions {

void accumulateScatteredSums(loops::Plan &plan, const loops::HostView &host);

} // namespace f90cuda::regions
