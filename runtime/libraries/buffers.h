// Which bytes an MPI call uses for a buffer.
#pragma once

#include "f90cuda/abi/libraries.h"
#include "memory/loans.h"

namespace f90cuda::runtime {

/// Appends them to `buffers`, erring on the large side. With `findsGaps`, it leaves out those that a
/// datatype skips, which only one thread may ask. The caller must not hold the lock.
void addBuffers(const Message &message, bool findsGaps, std::vector<Loan> &buffers);

} // namespace f90cuda::runtime
