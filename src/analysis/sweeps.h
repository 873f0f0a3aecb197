// Sweeps: the loops over columns, which are the first dimension of the arrays that they work on.
#pragma once

#include "loops/changes.h"

namespace f90cuda::analysis {

struct Sweeps {
  std::vector<loops::Loop> loops; ///< None holds another. Each starts at the first column.
  ir::ExprPtr widestSpan;         ///< A precomputable bound on `last - first` of them all.

  bool has(const loops::Stmt &stmt) const;
};

Sweeps sweepsIn(loops::Statements statements, const loops::Changes &region);

} // namespace f90cuda::analysis
