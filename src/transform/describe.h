// Says how a region runs, for its remark.
#pragma once

#include "transform/plan.h"

namespace f90cuda::transform {

/// Continues "loop runs in parallel". `hasInner` says that the original code has regions of its own.
std::string describe(const Draft &draft, const Plan &plan, bool hasInner);

} // namespace f90cuda::transform
