// A routine such as `transform(x, y)` may be called with one array for both. If each iteration takes its part
// of `x` into work arrays before it stores that part of `y`, kernels that read a copy of `x` give the same.
#pragma once

#include "analysis/accesses.h"
#include "loops/region.h"

namespace f90cuda::regions {

/// A precomputable test that, if the two start at one address, no read of `read` follows a store to the same
/// element through `stored`. Null if there is none. `accesses` are the region's.
ir::ExprPtr readsPrecedeStoresWhen(const ir::Variable *stored, const ir::Variable *read,
                                   const std::vector<analysis::Access> &accesses,
                                   const loops::Region &region);

} // namespace f90cuda::regions
