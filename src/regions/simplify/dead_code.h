// Drops assignments to scalars that nothing reads, and the statements that this leaves empty.
#pragma once

#include "loops/changes.h"

namespace f90cuda::regions {

/// `isNeeded` keeps a scalar that nothing in `body` reads.
void removeDeadCode(loops::Body &body, const std::function<bool(const ir::Variable *)> &isNeeded);

/// The statements that a scalar depends on, but for stores of elements.
loops::Body sliceFor(const ir::Variable *wanted, loops::Body body);

/// At any depth.
void eraseIf(loops::Body &body, const std::function<bool(const loops::Stmt &)> &matches);

} // namespace f90cuda::regions
