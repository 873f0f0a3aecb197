// The part of a launcher that serves F90CUDA_VERIFY.
#pragma once

#include "codegen/code_writer.h"
#include "transform/regions.h"

namespace f90cuda::codegen {

/// Writes the statement that hands the region's results to the runtime instead of committing them.
void writeSetAside(const transform::PlannedRegion &region, CodeWriter &out);

} // namespace f90cuda::codegen
