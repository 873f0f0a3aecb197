// Recognises the branches that a program takes only when something has gone wrong. A region may leave those
// to the original code. Nothing but speed depends on the guess.
#pragma once

#include "ir/program.h"

#include <span>

namespace f90cuda::facts {

/// Whether it, or a statement in it, may send control anywhere but to the next statement.
bool mayJump(const ir::Stmt &stmt);

/// Whether they stop the program before any of them may jump.
bool leadsToStop(std::span<const ir::Stmt> statements);

/// Whether a branch of the procedure's stops, or gives up with a message.
bool isErrorBranch(const ir::Body &body, const ir::Procedure &procedure);

/// Whether a branch prints a message, and so is likely to be rare, though the program goes on.
bool printsWarning(const ir::Body &body);
/// Whether the branch sets a message and a flag, and returns.
bool returnsAnError(const ir::Body &body);

} // namespace f90cuda::facts
