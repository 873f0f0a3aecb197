// A device runs a nest that was tiled by hand as if it had no tiles. The CPU keeps them, for its caches.
//
//     do i0 = 1, n, tile
//       do j = 1, m                             do j = 1, m
//         do i = i0, min(i0 + tile - 1, n)  =>    do i = 1, n
#pragma once

#include "analysis/live_out.h"

namespace f90cuda::regions {

/// Nothing if the nest has no tiles, or their order may matter.
std::optional<loops::Stmt> untiled(loops::Loop nest, const analysis::LiveTest &isLive, loops::Region &region);

} // namespace f90cuda::regions
