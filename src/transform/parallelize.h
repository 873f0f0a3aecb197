// Rewrites each outermost loop of a draft until it can run in parallel, or refuses the draft. What comes out
// is the same for every target, and is what the launcher's footprints are taken from.
#pragma once

#include "transform/nest.h"

namespace f90cuda::transform {

void parallelize(Draft &draft);

/// What the statements of the draft other than `step`, and the host program, may use.
LiveTest liveOutside(const Draft &draft, const ir::Stmt &step);

} // namespace f90cuda::transform
