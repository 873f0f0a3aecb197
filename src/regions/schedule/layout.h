// How a DeviceMap's iterations are laid over threads and blocks. `nest` is what its loops change.
#pragma once

#include "loops/kernel.h"

namespace f90cuda::regions {

/// Chooses its streams, its batch and the shape of its blocks.
void chooseLayout(loops::Kernel &kernel, const loops::Changes &nest);

/// Finds a store on whose rows the warps can be aligned.
void alignOnStore(loops::Kernel &kernel, const loops::Changes &nest);

} // namespace f90cuda::regions
