// Runs a transform's passes with cuFFT, whose plans are kept by their shapes.
#pragma once

#include "numerics/transform.h"

namespace f90cuda::runtime::numerics {

/// To load cuFFT, and make the plans that these passes lack.
double secondsToPlan(const std::vector<Pass> &passes);

/// `in` and `out` are on the GPU. False if it has changed nothing.
bool runWithCufft(Execution &execution, const std::vector<Pass> &passes, bool isForward, void *in, void *out);

} // namespace f90cuda::runtime::numerics
