// Recognises the statements of reductions, whatever their spelling.
#pragma once

#include "ir/stmt.h"

#include <optional>

namespace f90cuda::analysis {

enum class Combine : std::uint8_t { Sum, Product, Max, Min, And, Or, Xor, BitAnd, BitOr, BitXor };

/// For `t = t + e` and its like, where `t`, a scalar or an element, appears nowhere in `e`.
std::optional<Combine> updateOf(const ir::Stmt &stmt);
/// What an update by Sum adds, in the target's type.
ir::ExprPtr incrementOf(const ir::Stmt &stmt);

/// `if (e > best) then; best = e; where = i; end if`
struct Contest {
  const ir::Variable *best = nullptr;
  ir::ExprPtr candidate;
  ir::Op comparison = ir::Op::Greater; ///< With the candidate on its left.
  /// Written as `.not. (e <= best)`, which a NaN passes.
  bool takesNaN = false;
  std::vector<const ir::Variable *> companions; ///< The other scalars that the branch assigns.
};

/// The branch holds only assignments of scalars, and nothing else in the statement uses `best`.
std::optional<Contest> contestOf(const ir::Stmt &stmt);

} // namespace f90cuda::analysis
