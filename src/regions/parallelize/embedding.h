// Gives each statement of an imperfect nest a place among the points of one chain of its loops. What stands
// outside a loop of the chain goes to that loop's first or last trip.
//
//     do j                            do j
//       x(j) = 0                        do i;  if (i == 1) x(j) = 0;  end do
//       do i;  x(j) = f(x(j))    =>     do i;  x(j) = f(x(j));  end do
//       do m;  y(m,j) = 1               do i;  y(i,j) = 1;  end do
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

struct Embedding {
  /// Does what the original does, in the same order, provided that each loop of the band has a trip.
  loops::Stmt nest;
  std::vector<ir::Range> band;
  /// The bodies of its innermost loops, in order, with the assignments that stand between them.
  std::vector<loops::Body> leaves;
  loops::VariableList repeatable; ///< What those assignments set. Every point could do that again.
  loops::VariableList oldIndices; ///< These no longer get values.
};

/// Each loop of `chain` is a statement of the one before. Nothing if another long loop has no place.
std::optional<Embedding> embed(const std::vector<loops::Loop> &chain, loops::Symbols &symbols);

} // namespace f90cuda::regions
