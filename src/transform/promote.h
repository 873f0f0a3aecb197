// Keeps array elements in scalars, where the scalar analyses can see reductions and running sums in them.
#pragma once

#include "transform/draft.h"

namespace f90cuda::transform {

/// The one element of `array` that `body` uses, if its subscripts stay the same throughout. Or null.
ir::ExprPtr soleElement(const ir::Variable *array, const ir::Body &body);
/// Replaces that element by a new scalar, which it returns.
ir::ExprPtr replaceElement(Draft &draft, ir::Body &body, const ir::ExprPtr &element);

/// In one iteration's body, for each element that `allowed` arrays accumulate over an inner loop:
///
///     y(i) = 0;  do k;  y(i) = y(i) + e;  end do    =>    s = 0;  do k;  s = s + e;  end do;  y(i) = s
bool promoteAccumulators(Draft &draft, ir::Body &body,
                         const std::function<bool(const ir::Variable *)> &allowed);

/// For an array of which all iterations of `loop` use the same few elements, or each the next one along:
///
///     do i;  f(1:2) = f(1:2) + e;  end do   =>    s = f(1);  t = f(2);  do i;  s = s + e;  t = t + e; ...
///     do i;  r(i) = r(i-1) + e;  end do     =>    s = r(first-1);  do i;  s = s + e;  r(i) = s;  end do
///
/// Returns the statements that replace the loop, or nothing.
ir::Body promoteCarriedElements(Draft &draft, const ir::Stmt &loop, const ir::Variable *array);

} // namespace f90cuda::transform
