// RESHAPE and PACK take a position apart into subscripts, by division. Where an array's columns follow one
// another in memory, a kernel can run down the first column instead:
//
//     a(1 + mod(p, n), 1 + p/n)    =>    a(1 + p, 1)
//
// No analysis of dependences or footprints may see the result.
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// For the host's arrays that `nest` does not change.
void flattenLoads(loops::Body &body, const loops::Changes &nest, const loops::HostView &host);

} // namespace f90cuda::regions
