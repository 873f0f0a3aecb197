// Lets each iteration store its own stretch of an array, where only the data can show that the stretches are
// apart.
//
//     do i                                   do i;  if (first(i) < first(i-1)) abandon;  end do
//       do k = first(i), first(i+1) - 1  =>  do i, in parallel
//         column(k) = ...                      do k = first(i), first(i+1) - 1;  column(k) = ...
#pragma once

#include "transform/draft.h"

namespace f90cuda::transform {

/// The statements that must precede `loop` for its iterations to use different elements of `array`, which the
/// draft then records. Or nothing.
ir::Body separateRows(Draft &draft, const ir::Stmt &loop, const ir::Variable *array);

} // namespace f90cuda::transform
