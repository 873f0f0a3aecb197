// All that keeps some statements serial, where the passes stop at the first obstacle.
#pragma once

#include "ir/remark.h"
#include "regions/pipeline.h"

namespace f90cuda::regions {

/// `first` is why `candidate` was refused, and comes first.
std::vector<ir::Obstacle> obstaclesOf(const loops::Refusal &first, Candidate candidate,
                                      facts::Liveness &liveness, support::Timings &timings);
ir::Obstacle obstacleOf(const loops::Refusal &refusal, const ir::Location &fallback);

/// What would make a region decline at run time.
std::vector<ir::Obstacle> doubtsOf(const loops::Region &region);

} // namespace f90cuda::regions
