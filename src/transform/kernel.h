// Makes kernels from nests.
#pragma once

#include "transform/nest.h"
#include "transform/plan.h"

#include <span>

namespace f90cuda::transform {

/// Picks the schedule too.
Kernel makeKernel(Draft &draft, const Verdict &verdict, const LiveTest &isLive, bool forCpu);
Kernel makeSerialKernel(Draft &draft, const ir::Body &body, const LiveTest &isLive, bool forCpu);
/// Leaves in the band's live indices what the loops would have.
ir::Body finalIndices(std::span<const ir::Stmt *const> band, const LiveTest &isLive);

} // namespace f90cuda::transform
