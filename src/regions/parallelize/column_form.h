// Statements that sweep the same columns again and again, as one column sees them. Work arrays lose the
// columns' dimension. What lies between the sweeps is repeated for each column.
//
//     do k                                  do i
//       do i;  s(i) = p(i,k-1) + e    =>      do k
//       do i;  p(i,k) = f(s(i))                 s = p(i,k-1) + e;  p(i,k) = f(s)
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// The variables that the statements may treat in special ways.
struct ColumnRoles {
  loops::VariableSet scratch; ///< Undefined before the statements, and unused after them.
  loops::VariableSet totals;  ///< Scalars that are only updated, in any order.
};

struct ColumnForm {
  loops::Stmt loop; ///< It means what the statements did if its iterations are independent...
  std::vector<ir::ExprPtr> conditions; ///< ...and these precomputable tests hold.
  bool sweepsEachLevel = false;        ///< A long loop held several sweeps.
};

std::optional<ColumnForm> columnFormOf(loops::Statements statements, const ColumnRoles &roles,
                                       loops::Region &region);

} // namespace f90cuda::regions
