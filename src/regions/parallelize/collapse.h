// Makes one loop of a perfect nest.
//
//     do j = 1, m                  do flat = 0, m*n - 1
//       do i = 1, n         =>       j = 1 + flat/n;  i = 1 + mod(flat, n)
//         a(i + (j-1)*n) = j         a(flat + 1) = j
#pragma once

#include "loops/changes.h"
#include "loops/symbols.h"

namespace f90cuda::regions {

/// The long loops of a perfect nest, as far as their bounds are precomputable.
std::vector<loops::Loop> rectangularNest(loops::Loop loop);

/// `nest` is such a one. Its indices do not get their final values.
loops::Stmt collapsed(const std::vector<loops::Loop> &nest, loops::Symbols &symbols);

} // namespace f90cuda::regions
