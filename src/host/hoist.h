// Moves notices out of loops, and drops those that an earlier one makes needless.
#pragma once

#include "host/plan.h"

namespace f90cuda::host {

void hoistNotices(Plan &plan, const ir::Procedure &procedure, const Survey &survey);

} // namespace f90cuda::host
