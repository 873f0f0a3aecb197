// Lets each iteration store its own stretch of an array, where only the data can show that the stretches are
// apart.
//
//     do i                                   do i;  if (first(i) < first(i-1)) abandon;  end do
//       do k = first(i), first(i+1) - 1  =>  do i, in parallel
//         column(k) = ...                      do k = first(i), first(i+1) - 1;  column(k) = ...
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// Returns a test that the iterations of `loop` use different elements of `array`, and the loop, which then
/// relies on it. Or nothing.
loops::Body separateRows(loops::Loop loop, const ir::Variable *array, loops::Symbols &symbols);

} // namespace f90cuda::regions
