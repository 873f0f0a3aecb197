// The part of a launcher that tells the runtime what an execution will touch and cost.
#pragma once

#include "codegen/code_writer.h"
#include "transform/plan.h"

namespace f90cuda::codegen {

/// Declares `work` and what is remembered of earlier executions, and fills in the footprints.
void writeEstimates(const transform::Draft &draft, const transform::Plan &plan, bool mayBeHeld,
                    CodeWriter &out);

} // namespace f90cuda::codegen
