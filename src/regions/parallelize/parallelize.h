// Rewrites each outermost loop of a region until it can run in parallel, or refuses the region. What comes
// out is the same for every target, and is what the launcher's footprints are taken from.
#pragma once

#include "regions/parallelize/reordering.h"

namespace f90cuda::regions {

/// Throws a Refusal.
LoopReductions parallelize(loops::Region &region);

} // namespace f90cuda::regions
