// A kernel also runs the iterations after the one in which the original takes an error branch. Their data may
// be anything, so whatever could then fault or go on for ever is checked, and abandons the region instead.
// The checks are those of the runtime's speculation.h.
#pragma once

#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::regions {

/// Adds the checks, if it needs any, to a kernel of `nest`. That is a form of `whole`, which is one of the
/// region's statements, and whose footprints the launcher tests.
void checkSpeculation(loops::Kernel &kernel, loops::Loop nest, loops::Loop whole,
                      const loops::Region &region);

} // namespace f90cuda::regions
