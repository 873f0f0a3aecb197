// Control flow.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Gives the labels at any depth their numbers in the current frame.
void declareLabels(Lowering &state, const ir::Body &body);
void lowerStatement(Lowering &state, const ir::Stmt &stmt, loops::Body &out);
void lowerStatements(Lowering &state, const ir::Body &body, loops::Body &out);
/// The body of a loop, with the label that CYCLE goes to.
loops::Body lowerIteration(Lowering &state, const ir::Stmt &loop);

} // namespace f90cuda::regions
