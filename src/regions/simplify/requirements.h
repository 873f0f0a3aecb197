// What must hold for lowered code to mean what its source does, beyond what lowering itself could see.
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// A static local may become a temporary only if no call reads what an earlier one left in it. Throws a
/// Refusal.
void requireStaticLocalsAreScratch(loops::Region &region);

/// Trips are counted in 64 bits, which a strided loop of that kind can overflow.
void requireCountableTrips(loops::Region &region);

} // namespace f90cuda::regions
