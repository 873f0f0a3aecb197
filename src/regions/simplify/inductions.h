// Gives a counter that each iteration steps by the same amount its closed form.
//
//     do i = 1, n;  k = k + 2;  a(k) = 0;  end do    =>    do i = 1, n;  a(k + 2*i) = 0;  end do;  k = k +
//     2*trips
#pragma once

#include "loops/symbols.h"

namespace f90cuda::regions {

void replaceInductions(loops::Body &body, loops::Symbols &symbols);

} // namespace f90cuda::regions
