// Stops the program at a load or a store of chosen bytes, by protecting their pages. An access to the other
// bytes of such a page is let through, one instruction at a time. Only for F90CUDA_VERIFY.
#pragma once

#include "support/span.h"

#include <vector>

namespace f90cuda::runtime {

struct Trap {
  Span span;
  bool onLoads = false; ///< As well as on stores.
};

/// Is called with the traps off, and must end the program.
using TrapHandler = void (*)(void *context, Address address, Address instruction);

/// `traps` are sorted and do not overlap. Of their pages, only `pages` are protected.
void setTraps(std::vector<Trap> traps, const std::vector<Span> &pages, TrapHandler handler, void *context);
void clearTraps();
bool isProtectedForTraps(Address address);

} // namespace f90cuda::runtime
