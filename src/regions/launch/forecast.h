// What a launcher tells the runtime of an execution, before the runtime chooses where it runs.
#pragma once

#include "loops/planned_region.h"

namespace f90cuda::regions {

loops::Forecast forecastOf(const loops::Region &region, const loops::Plan &plan,
                           const loops::TripCounterTable &tripCounters);

} // namespace f90cuda::regions
