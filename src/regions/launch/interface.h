// Chooses what the host program passes to a region's launcher.
#pragma once

#include "loops/interface.h"
#include "loops/plan.h"

namespace f90cuda::regions {

/// The runtime's Interval::infinity.
constexpr std::int64_t noUpperBound = std::int64_t{1} << 60;

ir::Operand operandFor(const loops::HostData &data, bool written);
/// Throws a Refusal.
loops::Interface makeInterface(const loops::Region &region, const loops::Plan &plan);

} // namespace f90cuda::regions
