// The statements that keep their OpenMP or OpenACC directives. Threads may run them, so nothing can be added
// inside.
#pragma once

#include "host/plan/procedure_plan.h"

namespace f90cuda::host {

/// The `id`s of the statements in them.
std::set<int> statementsInsideDirected(const ir::Procedure &procedure,
                                       const facts::ProcedureThreading &threading);

/// After hoisting. If any added code is still inside one, everything is brought back before it in its place.
void planDirected(ProcedurePlan &plan, const ir::Procedure &procedure,
                  const facts::ProcedureThreading &threading, const FileSummary &file);

} // namespace f90cuda::host
