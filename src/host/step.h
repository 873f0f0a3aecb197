// Plans one statement on its own, before any hoisting.
#pragma once

#include "host/plan.h"

namespace f90cuda::host {

/// Fills in `before`, `waits`, `calling` and `after`.
void planStep(Step &step, const ir::Stmt &stmt, const Effects &effects, const Survey &survey);

/// The notices for accesses that nothing disturbs between the notice and the access.
Notices noticesFor(const std::vector<Access> &accesses, const Survey &survey);

} // namespace f90cuda::host
