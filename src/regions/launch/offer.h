// What the guard of a waiting loop passes: all that a launcher could need of the loop's own procedure. COMMON
// and the variables of other modules are reached by their symbols.
#pragma once

#include "ir/waiting_loop.h"
#include "loops/interface.h"

namespace f90cuda::regions {

/// `unassignable` are the indices of the loops around the region. Throws a Refusal.
ir::Offer makeOffer(const loops::Region &region, const loops::VariableSet &unassignable,
                    loops::Interface &interface);

} // namespace f90cuda::regions
