// The part of a launcher that tells the runtime what an execution will touch and cost.
#pragma once

#include "codegen/cpp/code_writer.h"
#include "loops/planned_region.h"

namespace f90cuda::codegen {

/// Declares `work` and what is remembered of earlier executions, and fills in the operands' footprints.
void writeForecast(const loops::PlannedRegion &planned, CodeWriter &out);

} // namespace f90cuda::codegen
