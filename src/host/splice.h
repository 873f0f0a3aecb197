// Carries out a procedure's plan on its source text.
#pragma once

#include "host/plan.h"
#include "host/support.h"

namespace f90cuda::host {

void spliceProcedure(Editor &editor, Support &support, const ir::Source &source,
                     const ir::Procedure &procedure, const Plan &plan);

} // namespace f90cuda::host
