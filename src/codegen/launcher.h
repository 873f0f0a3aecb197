// The function that the host program calls for a region. It reads its operands, tests the requirements, sizes
// the footprints, lets the runtime choose a place, and runs the kernels there. Until its last lines it can
// still decline.
#pragma once

#include "codegen/kernel_text.h"
#include "transform/regions.h"

namespace f90cuda::codegen {

/// `kernels` has one entry for each kernel of the plan. Defines `std::int32_t name(Index *words)`.
void writeLauncher(const transform::PlannedRegion &region, const std::vector<KernelText> &kernels,
                   const std::string &name, CodeWriter &out);

/// What the launcher calls a symbol of the linker's.
std::string symbolName(const std::string &symbol);

} // namespace f90cuda::codegen
