// A small nest spends much of its time on the tests of the notices and regions inside it. So it also gets a
// copy without them, which runs when its guard finds it too small for a launch.
#pragma once

#include "host/plan.h"

namespace f90cuda::host {

/// Sets Launch::hasPlainCopy on the outermost regions that gain from one, and can have one.
void choosePlainCopies(Plan &plan, const ir::Procedure &procedure, const ir::Source &source);

} // namespace f90cuda::host
