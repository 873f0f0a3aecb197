// A loop over time steps that is sure to make all its trips tells the runtime how many are left. `auto` can
// then start the GPU for the sake of the work to come.
#pragma once

#include "host/plan/procedure_plan.h"

namespace f90cuda::host {

/// Sets StatementPlan::tripsLeft, except at the `hidden` statements.
void planTripsLeft(ProcedurePlan &plan, const ir::Procedure &procedure, const std::set<int> &hidden);

} // namespace f90cuda::host
