// `a = f(cshift(a, 1))` computes into a temporary and copies that back. Where the copy is of all of both
// arrays, a device can exchange their memory instead.
#pragma once

#include "transform/plan.h"

namespace f90cuda::codegen {

/// If the kernel is the device's last step, and copies a temporary element for element: that copy.
const ir::Stmt *finalCopyBack(const transform::Draft &draft, const transform::Plan &plan,
                              const transform::Kernel &kernel);

} // namespace f90cuda::codegen
