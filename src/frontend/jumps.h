// Keeps out of the IR the jumps that its nested statements cannot show.
#pragma once

#include "ir/stmt.h"

namespace f90cuda::frontend {

/// Throws UnsupportedProcedure unless every jump stays in its own Body or goes out to an enclosing one.
void checkJumps(const ir::Body &body);

} // namespace f90cuda::frontend
