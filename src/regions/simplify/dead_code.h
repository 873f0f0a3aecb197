// Drops assignments to scalars that nothing reads, and the statements that this leaves empty.
#pragma once

#include "loops/changes.h"

namespace f90cuda::regions {

/// `isNeeded` keeps a scalar that nothing in `body` reads.
void removeDeadCode(loops::Body &body, const std::function<bool(const ir::Variable *)> &isNeeded);

} // namespace f90cuda::regions
