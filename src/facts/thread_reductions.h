// Each thread has its own part of a REDUCTION variable. One thread computes the same only if the statements
// do nothing with the variable but combine values into it, by the clause's operator.
#pragma once

#include "ir/stmt.h"

#include <span>

namespace f90cuda::facts {

/// `operation` is spelled as in the clause.
bool onlyCombines(std::span<const ir::Stmt> statements, const ir::Variable &total,
                  std::string_view operation);

} // namespace f90cuda::facts
