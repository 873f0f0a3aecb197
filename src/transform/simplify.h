// Brings lowered code to the form that the loop analyses like best: subscripts and bounds in terms of loop
// indices and of values that the launcher knows.
//
//     do i = lo(1), hi(1);  k = k + 2;  m = i - 1;  a(k) = b(m);  end do
//         =>    do i = lo_1, hi_1;  a(k + 2*(i - lo_1) + 2) = b(i - 1);  end do;  k = k + 2*trips
#pragma once

#include "transform/draft.h"

namespace f90cuda::transform {

/// Also fixes the sizes of temporaries, and turns what it can of Abandons into requirements. Throws a
/// Refusal.
void simplify(Draft &draft);

/// Drops assignments to scalars that nothing in `body` reads and that `isNeeded` does not keep, and the
/// statements that this leaves empty.
void removeDeadCode(ir::Body &body, const std::function<bool(const ir::Variable *)> &isNeeded);

/// For analysis: integer and logical scalars give way to their values, even to those that are read from
/// arrays.
ir::Body withScalarsSpelledOut(ir::Body body);

void replaceVariable(ir::Body &body, const ir::Variable *old, const ir::ExprPtr &replacement);
ir::ExprPtr replaceVariable(const ir::ExprPtr &expr, const ir::Variable *old, const ir::ExprPtr &replacement);
/// The number of the current iteration, from 0.
ir::ExprPtr tripOf(const ir::Range &range);

} // namespace f90cuda::transform
