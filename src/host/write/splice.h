// Carries out a procedure's plan on its source text.
#pragma once

#include "host/plan/procedure_plan.h"
#include "host/write/editor.h"
#include "host/write/interface_module.h"

namespace f90cuda::host {

void spliceProcedure(Editor &editor, InterfaceModule &interfaces, const ir::Source &source,
                     const ir::Procedure &procedure, const ProcedurePlan &plan);

} // namespace f90cuda::host
