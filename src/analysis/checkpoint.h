// Whether a region that is abandoned must put back what it has stored.
#pragma once

#include "loops/region.h"

namespace f90cuda::analysis {

/// Whether the original code could notice that the region has stored into these. It cannot if it runs to its
/// end and reads none of the old values, for it then stores the same elements again.
bool losesOldValues(const loops::Region &region, const loops::VariableSet &stored);

bool needsCheckpoint(const loops::Region &region);

} // namespace f90cuda::analysis
