// The text of a plain copy: see host/plan/plain_copy.h.
#pragma once

#include "host/write/editor.h"
#include "ir/stmt.h"

#include <span>

namespace f90cuda::host {

/// Neighbouring statements, without labels.
std::vector<CopiedStatement> plainCopyOf(std::span<const ir::Stmt> statements, const ir::Source &source);

} // namespace f90cuda::host
