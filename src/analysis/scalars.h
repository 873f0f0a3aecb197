// The part that each scalar plays in a loop.
#pragma once

#include "analysis/effects.h"
#include "analysis/updates.h"

namespace f90cuda::analysis {

struct Reduction {
  const ir::Variable *variable;
  Combine combine;
};

struct ScalarRoles {
  VariableList privates;       ///< Each iteration assigns them before it reads them...
  VariableList keepEntryValue; ///< ...or, for these among them, no iteration assigns them at all.
  std::vector<Reduction> reductions;
  std::vector<Contest> contests; ///< Those with companions. The rest are reductions by Max or Min.
  bool mustWatchForNaN = false;  ///< A contest takes NaN, and its result then depends on the order.
  VariableList carried;          ///< Their values pass from one iteration to the next.
};

/// `body` is one iteration, and `nest` what the loops around it change. `fresh` are undefined when it starts.
/// Without `mayReorder`, real sums and products are carried.
ScalarRoles classifyScalars(const ir::Body &body, const Changes &nest, const VariableSet &fresh,
                            bool mayReorder);

/// How many expressions of `body` read `variable`.
int readsOf(const ir::Variable *variable, const ir::Body &body);

} // namespace f90cuda::analysis
