// The part of a loop that decides which elements of some arrays it uses: the integers in their subscripts,
// and the loops and branches around them.
//
//     do l;  m = 2*m;  do k = 1, m;  w(k+m) = u*w(k)    =>    do l;  m = 2*m;  do k = 1, m;  w(k);  w(k+m)
#pragma once

#include "analysis/accesses.h"

namespace f90cuda::analysis {

/// Gives the statement that stands for an access. A store that the data may prevent counts as a load.
using AccessMarker = std::function<loops::Stmt(const ir::ExprPtr &element, bool surelyStores)>;

/// Nothing if data decides a subscript, a loop's bounds or a jump.
std::optional<loops::Body> subscriptSlice(const loops::Body &body, const loops::VariableSet &arrays,
                                          const AccessMarker &mark);

/// Whether an inspection could show that `body`, an iteration of `loop`, stores each element of `array`
/// before it reads it, where the subscripts are beyond isl.
bool isInspectableScratch(const ir::Variable *array, const loops::Body &body, loops::Loop loop);

} // namespace f90cuda::analysis
