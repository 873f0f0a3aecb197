// Keeps the results of reductions on a device, with the scalar code that leads from them to the next kernel.
// The launcher then waits once, and only when all its kernels have been started.
//
//     launch d = sum(p*q);  wait                      launch d = sum(p*q), and then alpha = rho/d
//     alpha = rho/d                           =>      launch x = x + alpha*p
//     launch x = x + alpha*p                          wait for d and alpha
#pragma once

#include "loops/plan.h"

namespace f90cuda::regions {

/// Gives Kernel::relay to the first such run of launches, and moves the steps between them into it.
void relayTotals(loops::Plan &plan);

} // namespace f90cuda::regions
