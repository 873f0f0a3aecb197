// A short loop or procedure that has added code inside it is written twice. The copy, as the user wrote it,
// runs while none of that code could have anything to do.
#pragma once

#include "host/plan/procedure_plan.h"

namespace f90cuda::host {

/// Sets ProcedurePlan::plainBody, StatementPlan::plainCopy and LaunchGuard::coversInside.
void choosePlainCopies(ProcedurePlan &plan, const ir::Procedure &procedure, const FileSummary &file);

} // namespace f90cuda::host
