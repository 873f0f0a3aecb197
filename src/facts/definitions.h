// Where a procedure's own variables get their values and their targets.
#pragma once

#include "ir/program.h"

namespace f90cuda::facts {

/// Whether it is a saved variable that DATA or `=` initialises, and that nothing assigns.
bool keepsInitialValue(const ir::Variable &variable);

/// Whether an internal procedure that the variable's owner uses may mention it.
bool isSeenByInternalProcedures(const ir::Variable *variable);

/// Whether a statement of the pointer's owner, outside `setter`, may use the target that `setter` gave it.
bool mayUseTargetFrom(const ir::Stmt &setter, const ir::Variable *pointer);

/// The procedures with a body and a symbol that the file passes as arguments, or points pointers at.
std::vector<const ir::Procedure *> proceduresWithAddressTaken(const ir::Program &program);

} // namespace f90cuda::facts
