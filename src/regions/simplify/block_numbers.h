// A loop that steps through blocks, and divides to get a block's number, counts the blocks instead.
//
//     do i = 1, n, width                     do block = 0, trips - 1
//       a(:, (i - 1)/width + 1) = i    =>      a(:, block + 1) = 1 + block*width
#pragma once

#include "loops/symbols.h"

namespace f90cuda::regions {

void countBlocks(loops::Body &body, loops::Symbols &symbols);

} // namespace f90cuda::regions
