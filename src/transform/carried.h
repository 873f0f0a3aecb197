// Rewrites for scalars that pass from one iteration to the next only because of how a loop is spelled. Each
// returns the statements that replace the loop, or nothing.
#pragma once

#include "transform/draft.h"

namespace f90cuda::transform {

/// For a scalar that trails the index:
///
///     do i;  y(i) = x(m);  m = i;  end do   =>   m0 = m;  do i;  m = merge(m0, i - 1, i == first);  ...
ir::Body recomputePrevious(Draft &draft, const ir::Stmt &loop, const ir::Variable *carried);

/// For a search that keeps only the place of the best value:
///
///     if (x(i) > x(at)) at = i   =>   if (x(i) > best) then;  best = x(i);  at = i;  end if
ir::Body keepBestValue(Draft &draft, const ir::Stmt &loop, const ir::Variable *carried);

} // namespace f90cuda::transform
