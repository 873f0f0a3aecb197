// A callee's SAVE variable is as good as a local if no call can see what an earlier one left in it. That must
// hold for any arguments, since the program may call it from elsewhere too.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

const loops::VariableSet &savedScratchOf(Lowering &state, const ir::Procedure &callee);

} // namespace f90cuda::regions
