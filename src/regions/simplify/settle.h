// Resolves what lowering had to leave open: the sizes of temporaries, constant conditions, and the Abandons
// that the launcher can foresee.
//
//     if (debug) abandon;  a(i) = 0    =>    require .not. debug;  a(i) = 0
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// Throws a Refusal. With `passedOver`, the branches that would be refused are listed there, and left out.
void settle(loops::Region &region, std::vector<loops::Refusal> *passedOver);

} // namespace f90cuda::regions
