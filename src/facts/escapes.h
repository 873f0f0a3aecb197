// Ways in which a procedure's own variable can be reached that its declaration does not show.
#pragma once

#include "ir/program.h"

namespace f90cuda::facts {

/// Whether gfortran gives an unsaved local static storage because of its size. Old programs rely on finding
/// their values there on the next call.
bool isStaticBySize(const ir::Variable &local);

/// Whether `procedure` hands the variable's address to code that may keep it, as FFTW's planner does.
bool mayLeakAddress(const ir::Procedure &procedure, const ir::Variable *variable);

} // namespace f90cuda::facts
