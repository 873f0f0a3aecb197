// A loop in which each iteration stores its own element, and reads others at places that it looks up, as a
// sparse triangular solve does. The runtime sorts the iterations into levels: see its levels.h.
#pragma once

#include "analysis/nests.h"
#include "loops/kernel.h"

namespace f90cuda::regions {

/// The loop, marked to run by levels. Or nothing.
loops::Body byLevels(loops::Loop loop, const analysis::NestAnalysis &nest, const analysis::LiveTest &isLive,
                     loops::Region &region);

/// The schedule of a loop that is marked so. Its inspection is empty if there can be none.
loops::Levels levelsFor(loops::Loop loop, loops::Symbols &symbols);

} // namespace f90cuda::regions
