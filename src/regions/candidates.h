// Which of the source's statements are worth trying as regions.
#pragma once

#include "ir/stmt.h"
#include "loops/refusal.h"

namespace f90cuda::regions {

/// A counted loop, or a statement that works on whole arrays.
bool isCandidate(const ir::Stmt &stmt);
/// The DO loops in its deepest nest.
std::size_t loopDepthOf(const ir::Stmt &stmt);
/// Whether it is a loop over time steps, or over a few stages that each hold much work.
bool isMeantToBeSerial(const ir::Stmt &stmt);
/// What a remark calls it.
std::string nounFor(const ir::Stmt &stmt);

/// Whether it assigns to an element, from elements.
bool storesElement(const ir::Stmt &stmt);
/// Whether a loop stores along a later dimension only, as on the left edge of a grid. The host would fetch
/// nearly all of the array for that.
bool storesAcrossColumns(const ir::Stmt &loop);

/// Whether a function elsewhere in the statement might change what `reduction` reads.
bool mayDisturb(const ir::Stmt &stmt, const ir::ExprPtr &reduction);
/// The calls in `part`, or else in the rest of the statement, that are worth making before another attempt.
std::vector<ir::Subexpression> callsInTheWay(const ir::Stmt &stmt, const ir::Subexpression *part,
                                             const loops::Refusal &refusal);

} // namespace f90cuda::regions
