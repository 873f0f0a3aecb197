// Reordering a real reduction changes only its rounding, unless it meets a NaN or leaves the range of its
// type. These passes notice when it may have, and leave such an execution to code that keeps the order.
#pragma once

#include "analysis/scalars.h"
#include "transform/draft.h"

namespace f90cuda::transform {

struct Watch {
  ir::Body before; ///< Starts the reductions that were added.
  ir::Body after;
  std::vector<analysis::Reduction> added;
  ir::ExprPtr failed; ///< After the loop, whether the order may have mattered. Null if it cannot have.
};

/// Adds to `body`, one iteration, what is needed to tell. Unless `canRedo`, a sum that overflows on the way
/// is mended from a second one that cannot.
Watch watchReductions(Draft &draft, ir::Body &body, const std::vector<analysis::Reduction> &reductions,
                      bool canRedo);

/// `if (.not. (e <= best))` depends on the order only when it meets a NaN. Leaves that case to the original
/// code, and returns the tests of the entry values.
ir::Body watchForNaN(ir::Body &body, const analysis::ScalarRoles &scalars);

/// Of a real or complex value.
ir::ExprPtr isFinite(const ir::ExprPtr &value);

} // namespace f90cuda::transform
