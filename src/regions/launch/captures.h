// What each kernel takes from its launcher.
#pragma once

#include "loops/plan.h"

namespace f90cuda::regions {

void findCaptures(loops::Plan &plan);

} // namespace f90cuda::regions
