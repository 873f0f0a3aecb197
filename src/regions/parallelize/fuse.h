// Makes one loop of neighbouring ones, so that their arrays pass through memory once. The scalar code between
// them moves out of the way, and an array that only carries values from one to the next disappears.
//
//     do i;  t(i) = a(i) + b(i);  end do             s = 0
//     s = 0                                    =>    do i;  x = a(i) + b(i);  s = s + x*a(i);  end do
//     do j;  s = s + t(j)*a(j);  end do
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// For a simplified region of nests whose loops are all parallel. A nest that needs a reduction's result
/// stays apart from it. Throws a Refusal if any others cannot be fused.
void fuse(loops::Region &region);

} // namespace f90cuda::regions
