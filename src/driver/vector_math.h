// gfortran calls SIMD versions of maths functions, which round differently, in the loops that it vectorises.
// Added code can change which loops those are.
#pragma once

#include "driver/toolchain.h"

namespace f90cuda::driver {

/// Whether the two call the same SIMD functions on the same lines. Each is a source and its flags, without
/// -J.
bool callSameVectorMath(const Toolchain &tools, const Arguments &original, const Arguments &hostCode);

} // namespace f90cuda::driver
