// The arrays that a launcher provides for its kernels: tables, temporaries, and the copies for workers.
#pragma once

#include "loops/plan.h"

namespace f90cuda::regions {

void planAllocations(loops::Plan &plan);

} // namespace f90cuda::regions
