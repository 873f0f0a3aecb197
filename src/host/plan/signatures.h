// The arguments of a call and the dummies of a procedure, as the letters of f90cuda/abi/markers.h. Nothing
// checks that they agree where the callee is external, and the notices rely on it.
#pragma once

#include "ir/program.h"

namespace f90cuda::host {

/// Empty if the compiler has checked the call against the callee itself.
std::string actualLetters(const ir::Expr &call);
std::string dummyLetters(const ir::Procedure &procedure);

} // namespace f90cuda::host
