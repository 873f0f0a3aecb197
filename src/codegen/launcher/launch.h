// The block of a launcher that runs one kernel and takes its totals.
#pragma once

#include "codegen/kernel/kernel_struct.h"
#include "loops/plan.h"

namespace f90cuda::codegen {

void writeLaunch(const loops::Launch &launch, const NamedKernel &named, CodeWriter &out);

} // namespace f90cuda::codegen
