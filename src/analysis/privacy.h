// Array privatisation: takes from each read the elements that earlier stores of the same iteration surely
// wrote.
#pragma once

#include "analysis/dependence.h"

namespace f90cuda::analysis {

/// Whether the access is made at the same elements, whatever the `varying` variables hold.
bool isUniform(const Access &access, loops::Changes varying);

/// Tests that `body`, one iteration of a loop, writes each element of `array` before it reads it. With
/// `keepLast`, also that every iteration writes the same elements, so that the last leaves the final values.
/// `nest` is what the loops around `body` change.
Independence privacy(const ir::Variable *array, const loops::Body &body, bool keepLast,
                     const loops::Changes &nest, const loops::Changes &region);

} // namespace f90cuda::analysis
