// The words of remarks: how a region runs, or what stands in a loop's way.
#pragma once

#include "analysis/dependence.h"
#include "transform/plan.h"

namespace f90cuda::transform {

/// Continues "loop runs in parallel". `hasInner` says that the original code has regions of its own.
std::string describe(const Draft &draft, const Plan &plan, bool hasInner);

std::string describe(const Draft &draft, const analysis::Conflict &conflict);

} // namespace f90cuda::transform
