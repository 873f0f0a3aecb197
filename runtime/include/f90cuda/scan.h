// Prefix sums.
#pragma once

#include "f90cuda/abi/execution.h"

namespace f90cuda {

/// Whether exclusiveScan can run at the execution's place. Call it after Execution::choose.
bool scanAvailable(Execution &execution);

/// Replaces each of `count` elements by the sum of those before it, and stores the total in data[count]. T is
/// std::int32_t, std::int64_t, float or double. Real sums are reordered, the same way on every run.
template <class T> void exclusiveScan(Execution &execution, T *data, Index count);

} // namespace f90cuda
