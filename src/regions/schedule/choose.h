// Gives a kernel a schedule other than a map, where one suits it.
#pragma once

#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::regions {

/// `nest` is what its loops change. Throws a Refusal.
void chooseSchedule(loops::Kernel &kernel, const loops::Changes &nest, loops::Region &region);

} // namespace f90cuda::regions
