// Divides a region into kernels and the launcher's own steps. The CPU keeps each nest as it is, for its
// caches. A device gets it split and reordered until neighbouring threads use neighbouring elements.
#pragma once

#include "loops/plan.h"
#include "loops/region.h"

namespace f90cuda::regions {

struct KernelRequest {
  std::function<loops::Kernel()> make;
  loops::Loop nest;
  std::optional<loops::Loop> whole; ///< The region's statement, unless the nest is only a part of that.
};

/// Makes the kernel and runs the passes on it. The planner judges the result, and may discard it.
using KernelPasses = std::function<loops::Kernel(const KernelRequest &)>;

/// For a parallelised region. Throws a Refusal.
loops::Plan planKernels(loops::Region &region, const KernelPasses &passes);

/// Runs a region as it is, on one thread of a device, if it is short. Throws a Refusal.
loops::Plan planOneThread(loops::Region &region);

} // namespace f90cuda::regions
