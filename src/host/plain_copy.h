// A short loop or procedure that has added code inside it is written twice. The copy, as the user wrote it,
// runs while none of that code could have anything to do.
#pragma once

#include "host/editor.h"
#include "host/plan.h"

#include <span>

namespace f90cuda::host {

/// Sets Plan::plainBody, Step::plainCopy and Launch::coversInside.
void choosePlainCopies(Plan &plan, const ir::Procedure &procedure, const Survey &survey);

/// Neighbouring statements, without labels.
std::vector<CopiedStatement> plainCopyOf(std::span<const ir::Stmt> statements, const ir::Source &source);

} // namespace f90cuda::host
