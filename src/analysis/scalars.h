// The part that each scalar plays in a loop.
#pragma once

#include "analysis/updates.h"

namespace f90cuda::analysis {

struct ScalarRoles {
  loops::VariableList privates;       ///< Each iteration assigns them before it reads them...
  loops::VariableList keepEntryValue; ///< ...or, for these among them, no iteration assigns them at all.
  std::vector<loops::Reduction> reductions;
  std::vector<ArgMax> argMaxes; ///< Those with companions. The rest are reductions by Max or Min.
  bool mustWatchForNaN = false; ///< One of either kind takes NaN, and its result then depends on the order.
  loops::VariableList carried;  ///< Their values pass from one iteration to the next.
};

/// `body` is one iteration, and `nest` what the loops around it change. `locals` are undefined when it
/// starts. Without `mayReorder`, real sums and products are carried.
ScalarRoles classifyScalars(const loops::Body &body, const loops::Changes &nest,
                            const loops::VariableSet &locals, bool mayReorder);

/// For a carried scalar that an IF chain sets, with no ELSE: a test, which `region` can precompute, that some
/// branch is taken and makes it private. It is false where there is no such chain.
ir::ExprPtr isPrivateWhen(const ir::Variable *scalar, const loops::Body &body, const loops::Changes &region);

/// How many expressions of `body` read `variable`.
int readsOf(const ir::Variable *variable, loops::Statements body);

} // namespace f90cuda::analysis
