// Whether the iterations of a loop can touch the same element of an array. Different arrays never overlap:
// the launcher tests that.
#pragma once

#include "analysis/accesses.h"

namespace f90cuda::analysis {

/// A store, and a use of what may be the same element in another iteration.
struct Conflict {
  ir::ExprPtr stored;
  ir::ExprPtr used;
  bool isStoredAgain = false;
  int delay = 0;      ///< 1 or -1 if the use always comes one iteration after the store, or before it.
  ir::Location place; ///< Of the use.
};

struct Independence {
  bool holds = true;
  std::vector<ir::ExprPtr> conditions; ///< Precomputable, and needed for it to hold.
  bool mayFail = false;                ///< The conditions may well be false, as when an offset must be large.
  Conflict conflict;                   ///< Why it does not hold, or may fail.
};

/// Whether it is a non-zero multiple of `index` plus something that is invariant in `nest`.
bool movesOnlyWith(const ir::ExprPtr &subscript, const ir::Variable *index, const loops::Changes &nest);

enum class Conflicts : std::uint8_t { All, ReadsOnly };

/// Tests that no element is written with one value of `loop`'s index and used with another, whatever the
/// other loops of the nest are doing. Such a loop can be moved outermost and run in parallel. `accesses` are
/// those to one array in the nest.
Independence independence(loops::Loop loop, std::vector<Access> accesses, const loops::Changes &nest,
                          const loops::Changes &region, Conflicts conflicts = Conflicts::All);

/// Whether that holds for every array that `loop` writes, without conditions.
bool hasIndependentAccesses(loops::Loop loop);

} // namespace f90cuda::analysis
