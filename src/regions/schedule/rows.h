// Finds the kernels whose inner loop threads can share: the Rows schedule of the runtime's rows.h.
#pragma once

#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::regions {

/// Takes that schedule if an iteration is scalar work and then one long loop. That is either a reduction,
/// which anything without a long loop may follow, or an independent loop whose bounds are data. On a device,
/// the reduction may also be a whole nest, which may store too.
void tryRows(loops::Kernel &kernel, const loops::Changes &nest, loops::Region &region);

} // namespace f90cuda::regions
