// Finds the kernels whose inner loop threads can share: the Rows schedule of the runtime's rows.h.
#pragma once

#include "transform/plan.h"

namespace f90cuda::transform {

/// Takes that schedule if an iteration is scalar work and then one long loop. That is either a reduction,
/// which anything without a long loop may follow, or an independent loop whose bounds are data.
bool takeRows(Draft &draft, Kernel &kernel, const analysis::Changes &nest);

} // namespace f90cuda::transform
