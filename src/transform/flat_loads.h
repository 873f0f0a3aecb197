// RESHAPE and PACK take a position apart into subscripts, by division. Where an array's columns follow one
// another in memory, a kernel can run down the first column instead:
//
//     a(1 + mod(p, n), 1 + p/n)    =>    a(1 + p, 1)
//
// No analysis of dependences or footprints may see the result.
#pragma once

#include "transform/draft.h"

namespace f90cuda::transform {

/// For the host's arrays that `nest` does not change.
void flattenLoads(const Draft &draft, ir::Body &body, const analysis::Changes &nest);

} // namespace f90cuda::transform
