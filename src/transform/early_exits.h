// Loops that may end early. A CPU kernel stops a search where gfortran's code would, and counts the trips
// that such loops really make, by which the launcher prices its next execution.
#pragma once

#include "transform/plan.h"

namespace f90cuda::transform {

/// Whether `body` works out the result of ANY, ALL or FINDLOC.
bool holdsSearch(const Draft &draft, const ir::Body &body);

/// For a CPU kernel.
void stopSearchesEarly(Draft &draft, Kernel &kernel);
void countTrips(Draft &draft, Kernel &kernel);

} // namespace f90cuda::transform
