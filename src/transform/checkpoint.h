// Whether a region that is abandoned must put back what it has stored.
#pragma once

#include "transform/draft.h"

namespace f90cuda::transform {

/// Whether the original code could notice what these first statements of the draft have stored. It cannot
/// if it runs to its end and reads none of the old values, for it then stores the same elements again.
bool losesOldValues(const Draft &draft, const ir::Body &start);

bool needsCheckpoint(const Draft &draft);

} // namespace f90cuda::transform
