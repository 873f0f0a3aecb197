// Tells the C++ compiler which loops of a CPU kernel it may run in SIMD lanes, without tests for overlap.
#pragma once

#include "loops/kernel.h"

namespace f90cuda::regions {

/// Marks the inner loops, and the band's innermost.
void markVectorLoops(loops::Kernel &kernel);

/// Whether OpenMP's `simd` can keep a copy of each reduction for each lane.
bool hasSimdReductions(const loops::Kernel &kernel);

} // namespace f90cuda::regions
