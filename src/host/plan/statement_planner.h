// Plans one statement on its own, before any hoisting.
#pragma once

#include "host/plan/procedure_plan.h"

namespace f90cuda::host {

/// Fills in `before`, `waits`, `calling` and `after`, given `deepCopy`.
void planStatement(StatementPlan &planned, const ir::Stmt &stmt, const facts::StatementEffects &effects,
                   const FileSummary &file);

/// The notices for accesses that nothing disturbs between the notice and the access.
Notices noticesFor(const std::vector<facts::SourceAccess> &accesses, const FileSummary &file);

} // namespace f90cuda::host
