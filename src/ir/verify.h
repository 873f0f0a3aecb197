// Checks the rules that the IR's headers state, so that a faulty pass stops here and not in a wrong answer.
#pragma once

#include "ir/program.h"

namespace f90cuda::ir {

/// Throw std::logic_error, naming the statement and the rule that it breaks.
void verify(const Body &body);
void verify(const Program &program);

} // namespace f90cuda::ir
