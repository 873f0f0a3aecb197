// Lowers statements to scalar loops: inlines calls, turns array expressions, WHERE and FORALL into DO loops,
// and all other control flow into If, While and Goto.
//
//     a(2:) = a(:n-1) + f(b)       do i = 0, extent-1;  <f's body>;  old(i) = a(1+i) + f;  end do
//                            =>    do i = 0, extent-1;  a(2+i) = old(i);  end do
#pragma once

#include "transform/draft.h"

namespace f90cuda::transform {

/// Fills the draft's body. Throws a Refusal.
void lower(Draft &draft, const std::vector<const ir::Stmt *> &statements);

/// Whether `expr`, a reference to an intrinsic, adds up or searches an array.
bool isReduction(const ir::Expr &expr);

} // namespace f90cuda::transform
