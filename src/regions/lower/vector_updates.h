// Assignments such as `f(list) = f(list) + x`. The standard forbids repeated entries in the list, but meshes
// have them, and the result then depends on whether gfortran uses a temporary.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Whether gfortran updates one element after another, so that all of a repeated entry's updates count.
bool updatesInOrder(const ir::Stmt &assignment);
/// Otherwise only its last one does. For a short list, returns a mask that picks those, so that the elements
/// can be updated in place all the same. Null if there is none.
Element lastUpdates(Lowering &state, const ir::Stmt &assignment, loops::Body &out);

} // namespace f90cuda::regions
