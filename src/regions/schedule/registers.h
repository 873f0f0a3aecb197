// Keeps array elements in scalars. nvcc must assume that a store changes every array, and so makes each load
// wait for the stores before it. A thread with a long chain of work then waits for memory again and again.
//
//     do k                                   xNext = x(first - 1)
//       y(k) = y(k)*c(k)             =>      do k;  xOwn = xNext;  yOwn = y(k);  cOwn = c(k)
//       x(k) = x(k-1) + y(k)                   yOwn = yOwn*cOwn;  y(k) = yOwn
//                                              xOwn_2 = xOwn + yOwn;  x(k) = xOwn_2;  xNext = xOwn_2
#pragma once

#include "loops/kernel.h"
#include "loops/symbols.h"

namespace f90cuda::regions {

/// `body` with its short loops written out, unless that would make it too large.
loops::Body withoutShortLoops(const loops::Body &body);

/// For an inner loop with a step of one and no jumps, which it rewrites. Returns the statements that must run
/// before a first trip. With `loadsAhead`, each trip also starts the loads of the next.
loops::Body keepInRegisters(loops::Stmt &loop, bool loadsAhead, loops::Kernel &kernel,
                            loops::Symbols &symbols);

/// The same within one point of a wavefront. A plane of scratch is then stored only for the last plane.
void keepPointInRegisters(loops::Kernel &kernel, loops::Symbols &symbols);

/// Whether a loop with a step of one, up or down, has not yet passed its end there.
ir::ExprPtr isInRange(const ir::Range &range, const ir::ExprPtr &index);

} // namespace f90cuda::regions
