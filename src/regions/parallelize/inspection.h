// Makes the launcher's test for work arrays whose subscripts no proof follows, as in a butterfly. It runs
// only the loops of the band on which those subscripts depend.
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// Adds the test for `nest.inspected` to the region's preconditions. False if its inputs change in the
/// region.
bool requireInspection(const analysis::NestAnalysis &nest, loops::Region &region);

} // namespace f90cuda::regions
