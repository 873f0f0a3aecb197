// Starts a device kernel's loads sooner than nvcc may. The two rewrites are for a body without jumps.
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

/// The elements that every trip of a thread's inner loop loads from a new cache line. Each load would wait
/// for the store before it, so they are worth prefetching.
std::vector<ir::ExprPtr> elementsToPrefetch(const Kernel &kernel, const ir::Stmt &loop);

} // namespace f90cuda::transform
