// How many threads a plan gives a device.
#pragma once

#include "loops/plan.h"

namespace f90cuda::regions {

/// Sets its `parallelism` and `wideEnough`. `body` is its region's.
void measureWidth(loops::Plan &plan, const loops::Body &body);

} // namespace f90cuda::regions
