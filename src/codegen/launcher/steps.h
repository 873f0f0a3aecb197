// What a launcher does once it has a place: it allocates its temporaries, and runs the plan's steps.
#pragma once

#include "codegen/kernel/kernel_struct.h"
#include "loops/plan.h"

namespace f90cuda::codegen {

/// `kernels` has one entry for each kernel of the plan.
void writeSequence(const loops::Sequence &sequence, std::span<const NamedKernel> kernels, CodeWriter &out);

} // namespace f90cuda::codegen
