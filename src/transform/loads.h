// Starts a device kernel's loads sooner than nvcc may. These rewrites are for a body without jumps.
#pragma once

#include "transform/plan.h"

namespace f90cuda::transform {

/// nvcc must assume that a store changes every array that the kernel writes, and so waits with their loads.
/// This puts those that no store can affect at the start, where they overlap.
void loadEarly(Draft &draft, Kernel &kernel);

/// Loads once what an inner loop loads on every trip but one. Nothing is loaded that the loop would not.
///
///     do j                                        if (the loop reaches it) own = x(i)
///       if (j /= i) s = s + f(x(j) - x(i))   =>   do j;  if (j /= i) s = s + f(x(j) - own)
void loadOutsideLoops(Draft &draft, Kernel &kernel);

/// Loads once what a loop over the components of a vector loads for each of them.
void loadOutsideShortLoops(Draft &draft, Kernel &kernel, ir::Body &body);

} // namespace f90cuda::transform
