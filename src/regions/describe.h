// The words of a remark on how a region runs.
#pragma once

#include "loops/plan.h"
#include "loops/region.h"

namespace f90cuda::regions {

/// Continues "loop runs in parallel". `hasInner` says that the original code has regions of its own.
/// `work` is the estimate of its operations, or null.
std::string describe(const loops::Region &region, const loops::Plan &plan, const ir::ExprPtr &work,
                     bool hasInner);

} // namespace f90cuda::regions
