// The variables that begin and end inside a region: those of callees and BLOCKs, and the allocatables and
// pointers that it sets itself.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Gives its components their defaults.
void initialize(Lowering &state, const Value &object, loops::Body &out);
void declare(Lowering &state, const ir::Variable &local, loops::Body &out);
void allocate(Lowering &state, const ir::ExprPtr &object, const Value &shape, loops::Body &out);
/// ALLOCATE, DEALLOCATE, NULLIFY and pointer assignment.
void lowerAllocation(Lowering &state, const ir::Stmt &stmt, loops::Body &out);

} // namespace f90cuda::regions
