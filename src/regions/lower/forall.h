// DO CONCURRENT and FORALL. A FORALL whose iterations read what others store becomes two sweeps for each
// assignment.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

void lowerConcurrent(Lowering &state, const ir::Stmt &stmt, loops::Body &out);
void lowerForall(Lowering &state, const ir::Stmt &stmt, loops::Body &out);

} // namespace f90cuda::regions
