// FFTW. The user's library makes every plan, and the runtime remembers what each computes.
#pragma once

#include "numerics/served_routine.h"

#include <memory>

namespace f90cuda::runtime::numerics {

/// Null unless the thunk's routine makes, executes or destroys a plan.
std::unique_ptr<ServedRoutine> fftwRoutine(const Thunk &thunk);

} // namespace f90cuda::runtime::numerics
