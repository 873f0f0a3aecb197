// Rewrites for scalars that pass from one iteration to the next only because of how a loop is spelled. Each
// returns the statements that replace the loop, or nothing.
#pragma once

#include "loops/symbols.h"

namespace f90cuda::regions {

/// For a scalar that trails the index:
///
///     do i;  y(i) = x(m);  m = i;  end do   =>   m0 = m;  do i;  m = merge(m0, i - 1, i == first);  ...
loops::Body recomputePrevious(loops::Loop loop, const ir::Variable *carried, loops::Symbols &symbols);

/// For a search that keeps only the place of the best value:
///
///     if (x(i) > x(at)) at = i   =>   if (x(i) > best) then;  best = x(i);  at = i;  end if
loops::Body keepBestValue(loops::Loop loop, const ir::Variable *carried, loops::Symbols &symbols);

/// For a scalar that an iteration sets only under conditions, but seemingly whenever it goes on to read it:
///
///     do k;  if (c) at = k;  end do;  y = at   =>   ... if (c) own = k; isSet = .true. ...;
///                                                    if (.not. isSet) abandon;  y = own
loops::Body assumeSetFirst(loops::Loop loop, const ir::Variable *carried, loops::Symbols &symbols);

} // namespace f90cuda::regions
