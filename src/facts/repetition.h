// Tells a loop over time steps, iterations or stages from a loop over data.
#pragma once

#include "ir/stmt.h"

namespace f90cuda::facts {

/// Whether it is a loop in which most of the calls, loops and array statements make no use of the index.
bool onlyRepeats(const ir::Stmt &loop);

} // namespace f90cuda::facts
