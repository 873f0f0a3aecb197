// Privacy for stacks and lists, whose subscripts depend on the data. Each iteration fills such an array from
// its first element up, and reads only below the mark.
//
//     top = 0;  ...  top = top + 1;  list(top) = j;  ...  do k = 1, top;  use list(k)
#pragma once

#include "loops/stmt.h"

namespace f90cuda::analysis {

/// Whether `body`, one iteration of a loop, surely stores each element of `array` before it reads it.
bool readsOnlyFilledPrefix(const ir::Variable *array, const loops::Body &body);

} // namespace f90cuda::analysis
