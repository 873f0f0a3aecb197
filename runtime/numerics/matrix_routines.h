// BLAS and LAPACK.
#pragma once

#include "numerics/served_routine.h"

#include <memory>

namespace f90cuda::runtime::numerics {

/// Null if the thunk's routine is not in the table of matrix_signature.cpp.
std::unique_ptr<ServedRoutine> matrixRoutine(const Thunk &thunk);

} // namespace f90cuda::runtime::numerics
