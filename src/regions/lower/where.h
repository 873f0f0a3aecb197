// WHERE: one loop nest if the dependence test allows it, or else stored masks and a nest for each assignment.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

void lowerWhere(Lowering &state, const ir::Stmt &stmt, loops::Body &out);

} // namespace f90cuda::regions
