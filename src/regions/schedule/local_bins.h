// A thread whose long loop adds to a few shared bins keeps bins of its own, and adds those once at its end.
//
//     do i                               own = 0
//       count(l) = count(l) + 1    =>    do i;  own(l) = own(l) + 1;  end do
//     end do                             count = count + own
#pragma once

#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::regions {

void keepLocalBins(loops::Kernel &kernel, const loops::HostView &host, loops::Symbols &symbols);

} // namespace f90cuda::regions
