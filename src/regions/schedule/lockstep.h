// A recurrence waits for each of its results, and cannot be vectorised. Many of them side by side can. So on
// the CPU, neighbouring iterations take each step of their inner loops together, in SIMD lanes.
//
//     do i                              for each group of i
//       v = x(i)                          for each lane:  v(lane) = x(i)
//       do g;  v = f(v);  end do    =>    do g;  for each lane:  v(lane) = f(v(lane))
//       x(i) = v                          for each lane:  x(i) = v(lane)
#pragma once

#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::regions {

/// Arranges a CpuNest so, if it can be and would gain. `nest` is what its loops change.
void tryLockstep(loops::Kernel &kernel, const loops::Changes &nest, const loops::Region &region);

} // namespace f90cuda::regions
