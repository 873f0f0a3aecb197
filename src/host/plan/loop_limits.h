// A loop over time steps tells the runtime how near its end is, if a count or a clock of its own decides
// that. `auto` can then start the GPU for the sake of the work to come.
#pragma once

#include "host/plan/procedure_plan.h"

namespace f90cuda::host {

/// Sets StatementPlan::limits, except at the `hidden` statements.
void planLimits(ProcedurePlan &plan, const ir::Procedure &procedure, const std::set<int> &hidden);

} // namespace f90cuda::host
