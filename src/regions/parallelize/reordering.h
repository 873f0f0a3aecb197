// Reordering a real reduction changes only its rounding, unless it meets a NaN or leaves the range of its
// type. These passes notice when it may have, and leave such an execution to code that keeps the order.
#pragma once

#include "analysis/scalars.h"
#include "loops/region.h"

namespace f90cuda::regions {

struct Watch {
  loops::Body before; ///< Starts the reductions that were added.
  std::vector<loops::Reduction> added;
  ir::ExprPtr failed; ///< After the loop, whether the order may have mattered. Null if it cannot have.
};

/// Adds to `body`, one iteration of a loop of the region's, what is needed to tell.
Watch watchReductions(loops::Body &body, const std::vector<loops::Reduction> &reductions,
                      loops::Region &region);

/// Whether a real sum that `before` starts, and `body` adds to, overflows in all orders or in none.
bool cannotCancel(const ir::Variable *sum, loops::Statements before, const loops::Body &body);

/// The reductions of a region's outermost loops, by their ids. An array among them has scattered sums.
using LoopReductions = std::map<int, std::vector<loops::Reduction>>;

/// Watches those. The loops must have their final form, which decides what can be redone. False if that
/// takes a checkpoint for the sake of a sum.
bool watchOrder(loops::Region &region, const LoopReductions &reductions);

/// `if (.not. (e <= best))` depends on the order only when it meets a NaN. Leaves that case to the original
/// code, and returns the tests of the entry values.
loops::Body watchForNaN(loops::Body &body, const analysis::ScalarRoles &scalars);

} // namespace f90cuda::regions
