// `call timer(t)` often passes a local that nothing has set. What the stack left there may look like an
// address, and the call would then bring all data back, on some runs and not on others.
#pragma once

#include "host/plan/procedure_plan.h"

namespace f90cuda::host {

/// Drops from MarkerTest::handles the locals that only their callee ever sets.
void dropUnsetHandles(ProcedurePlan &plan, const ir::Procedure &procedure, const FileSummary &file);

} // namespace f90cuda::host
