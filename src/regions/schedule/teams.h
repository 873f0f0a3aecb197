// Gives each iteration to a team of threads, which share its parallel inner loops. Every thread runs the
// scalar statements and the ordered loops between those, and each team has its own work arrays.
//
//     do k                              do k  [a team for each]
//       do s = 1, stages          =>      do s = 1, stages
//         do i;  w(i) = ...                 barrier;  do i  [shared];  w(i,team) = ...;  barrier
#pragma once

#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::regions {

struct TeamForm {
  loops::Kernel kernel;
  bool hasStages = false; ///< A long ordered loop holds shared ones, so splitting would not reach them.
};

/// `kernel` is a device map that no pass has changed. Nothing unless shared loops do nearly all of its work.
std::optional<TeamForm> teamFormOf(loops::Kernel kernel, loops::Region &region);

} // namespace f90cuda::regions
