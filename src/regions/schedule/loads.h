// Starts a DeviceMap's loads sooner than nvcc may. These rewrites are for a body without jumps.
#pragma once

#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::regions {

/// Loads once what an inner loop loads on every trip but one. Nothing is loaded that the loop would not.
///
///     do j                                        if (the loop reaches it) own = x(i)
///       if (j /= i) s = s + f(x(j) - x(i))   =>   do j;  if (j /= i) s = s + f(x(j) - own)
void loadOutsideLoops(loops::Kernel &kernel, const loops::HostView &host, loops::Symbols &symbols);

/// Loads once what a loop over the components of a vector loads for each of them.
void loadOutsideShortLoops(loops::Kernel &kernel, const loops::HostView &host, loops::Symbols &symbols);

/// nvcc must assume that a store changes every array that the kernel writes, and so waits with their loads.
/// This puts those that no store can affect at the start, where they overlap.
void loadEarly(loops::Kernel &kernel, loops::Symbols &symbols);

/// No load moves ahead of a branch, and so each branch adds a wait for memory. This finds an element of each
/// array that is first loaded after one. Where the branch picks the subscript, as in an upwind scheme, either
/// choice will do.
void choosePrefetches(loops::Kernel &kernel);

} // namespace f90cuda::regions
