// Loops that may end early. A CPU kernel stops a search where gfortran's code would, and counts the trips
// that such loops really make, by which the launcher prices its next execution.
#pragma once

#include "loops/planned_region.h"

namespace f90cuda::regions {

/// Whether `body` works out one of the region's `searches`.
bool holdsSearch(const loops::Body &body, const loops::VariableSet &searches);

// For a CpuNest.
void stopSearchesEarly(loops::Kernel &kernel, loops::Region &region);
void countTrips(loops::Kernel &kernel, loops::TripCounterTable &counters, loops::Symbols &symbols);

} // namespace f90cuda::regions
