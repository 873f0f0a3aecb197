// Which bytes a datatype selects. MPI itself marks them, by unpacking an item into empty memory, so every
// kind of type is covered. The answer is kept as an attribute of the type, and dies with it.
#pragma once

#include "libraries/mpi.h"
#include "support/interval_set.h"

namespace f90cuda::runtime::mpi {

/// Counted from an item's lowest byte. Null if they cannot be found. For one thread, which must not hold the
/// runtime's lock.
const IntervalSet *mapOf(Handle datatype, const DatatypeLayout &layout);

} // namespace f90cuda::runtime::mpi
