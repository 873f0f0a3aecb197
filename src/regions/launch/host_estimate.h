// An estimate of a region's operations that the host program can always evaluate, so that it need not call
// the launcher for a small execution.
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

struct HostEstimate {
  ir::ExprPtr work; ///< In the host's terms.
  bool isGuessed = false;
};

/// `original` is the source that the region stands for.
HostEstimate hostEstimateOf(const loops::Region &region, std::span<const ir::Stmt> original);

} // namespace f90cuda::regions
