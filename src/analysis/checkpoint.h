// Whether a region that is abandoned must put back what it has stored.
#pragma once

#include "loops/region.h"

namespace f90cuda::analysis {

/// Whether the original code could notice that the first `steps` of the region's body have stored into these.
/// It cannot if those run to their end and read none of the old values, for they then store the same elements
/// again.
bool losesOldValues(const loops::Region &region, const loops::VariableSet &stored, std::size_t steps);

bool needsCheckpoint(const loops::Region &region);

} // namespace f90cuda::analysis
