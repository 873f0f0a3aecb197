// A recurrence waits for each of its results, and cannot be vectorised. Many of them side by side can. So on
// the CPU, neighbouring iterations take each step of their inner loops together, in SIMD lanes.
//
//     do i                              for each group of i
//       v = x(i)                          for each lane:  v(lane) = x(i)
//       do g;  v = f(v);  end do    =>    do g;  for each lane:  v(lane) = f(v(lane))
//       x(i) = v                          for each lane:  x(i) = v(lane)
#pragma once

#include "transform/plan.h"

namespace f90cuda::transform {

/// Whether a CPU kernel can run so, and would gain.
bool suitsLockstep(const Draft &draft, const Kernel &kernel, const analysis::Changes &nest);

/// The lanes share the loops and IFs that are not short. They run each of the other pieces in turn.
std::vector<ir::Body> lockstepPieces(const ir::Body &body);
bool isSharedByLanes(const ir::Body &piece);

struct LaneScalars {
  analysis::VariableSet shared;  ///< The indices of the shared loops.
  analysis::VariableSet own;     ///< What the other pieces assign.
  analysis::VariableSet lasting; ///< What one of those reads from an earlier one.
};
LaneScalars laneScalars(const ir::Body &body);

} // namespace f90cuda::transform
