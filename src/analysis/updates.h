// Recognises the statements of reductions, whatever their spelling.
#pragma once

#include "loops/kernel.h"

#include <optional>

namespace f90cuda::analysis {

/// For `t = t + e` and its like, where `t`, a scalar or an element, appears nowhere in `e`.
std::optional<loops::Combine> updateOf(const loops::Stmt &stmt);
/// What an update by Sum adds, in the target's type.
ir::ExprPtr incrementOf(const loops::Stmt &stmt);

/// `if (e > best) then; best = e; where = i; end if`, or the same for a minimum.
struct ArgMax {
  const ir::Variable *best = nullptr;
  ir::ExprPtr candidate;
  ir::Op comparison = ir::Op::Greater; ///< With the candidate on its left.
  /// Written as `.not. (e <= best)`, which a NaN passes.
  bool takesNaN = false;
  std::vector<const ir::Variable *> companions; ///< The other scalars that the branch assigns.
};

/// The branch holds only assignments of scalars, and nothing else in the statement uses `best`.
std::optional<ArgMax> argMaxOf(const loops::Stmt &stmt);

} // namespace f90cuda::analysis
