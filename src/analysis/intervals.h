// Bounds inference: integer expressions as expressions over intervals.
#pragma once

#include "loops/intervals.h"

#include <functional>
#include <map>

namespace f90cuda::analysis {

struct IntervalScope {
  /// Whether the launcher can evaluate an expression exactly.
  std::function<bool(const ir::ExprPtr &)> isKnown;
  std::map<const ir::Variable *, loops::IntervalExpr> indices;

  loops::IntervalExpr valuesOf(const ir::ExprPtr &expr) const;
  loops::IntervalRange boundsOf(const ir::Range &range) const;
};

} // namespace f90cuda::analysis
