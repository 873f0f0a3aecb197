// A nest that was tiled by hand may copy each tile into a work array, for the CPU's caches. A device reads
// the original instead, so that the tiles can be taken away.
//
//     do k;  tile(k) = b(k0 + k);  end do    =>    s = s + b(k0 + m)
//     s = s + tile(m)
#pragma once

#include "analysis/live_out.h"

namespace f90cuda::regions {

/// Adds the tests that the result relies on to `conditions`.
loops::Stmt withoutTileCopies(loops::Stmt nest, const analysis::LiveTest &isLive, const loops::Region &region,
                              std::vector<ir::ExprPtr> &conditions);

} // namespace f90cuda::regions
