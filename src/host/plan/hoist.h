// Moves notices out of loops, and drops those that an earlier one makes needless.
#pragma once

#include "host/plan/procedure_plan.h"

namespace f90cuda::host {

void hoistNotices(ProcedurePlan &plan, const ir::Procedure &procedure, const FileSummary &file);

} // namespace f90cuda::host
