// The function that the host program calls for a region. It reads its operands, tests the requirements, sizes
// the footprints, lets the runtime choose a place, and runs the kernels there. Until its last lines it can
// still decline.
#pragma once

#include "codegen/kernel/kernel_struct.h"
#include "loops/planned_region.h"

namespace f90cuda::codegen {

/// `kernels` has one entry for each kernel of the plan. Defines `std::int32_t name(Index *words)`.
void writeLauncher(const loops::PlannedRegion &planned, std::span<const NamedKernel> kernels,
                   const std::string &name, CodeWriter &out);

} // namespace f90cuda::codegen
