// Keeps array elements in scalars, where the scalar analyses can see reductions and running sums in them.
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// Replaces an element by a new scalar, which it returns.
ir::ExprPtr replaceElement(loops::Body &body, const ir::ExprPtr &element, loops::Symbols &symbols);

/// In one iteration's body, for each element that `allowed` arrays accumulate over an inner loop:
///
///     y(i) = 0;  do k;  y(i) = y(i) + e;  end do    =>    s = 0;  do k;  s = s + e;  end do;  y(i) = s
bool promoteAccumulators(loops::Body &body, const std::function<bool(const ir::Variable *)> &allowed,
                         loops::Symbols &symbols);

/// For an array of which all iterations of `loop` use the same few elements, or each the next one along:
///
///     do i;  f(1:2) = f(1:2) + e;  end do   =>    s = f(1);  t = f(2);  do i;  s = s + e;  t = t + e; ...
///     do i;  r(i) = r(i-1) + e;  end do     =>    s = r(first-1);  do i;  s = s + e;  r(i) = s;  end do
///
/// Returns the statements that replace the loop, or nothing.
loops::Body promoteCarriedElements(loops::Loop loop, const ir::Variable *array, const loops::HostView &host,
                                   loops::Symbols &symbols);

} // namespace f90cuda::regions
