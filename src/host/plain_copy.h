// A loop that still has added code inside it is written twice. The copy, as the user wrote it, runs while
// none of that code could have anything to do.
#pragma once

#include "host/editor.h"
#include "host/plan.h"

namespace f90cuda::host {

/// Sets Step::plainCopy and Launch::coversInside.
void choosePlainCopies(Plan &plan, const ir::Procedure &procedure, const ir::Source &source);

/// The loop's statements, without labels.
std::vector<CopiedStatement> plainCopyOf(const ir::Stmt &loop, const ir::Source &source);

} // namespace f90cuda::host
