// Kernels have no characters, but they often test an option's name, or set a message. The host makes such a
// comparison, and the launcher such a store.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Has a shape but no elements. Its `whole`, if any, is a constant or a path.
Value lowerText(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);
ir::ExprPtr textsMatch(Lowering &state, const ir::ExprPtr &left, const ir::ExprPtr &right, loops::Body &out);
/// The dummy may be shorter than what is passed to it.
Value textSeenAs(const ir::Variable &dummy, Value actual);
void lowerTextAssignment(Lowering &state, const ir::Stmt &stmt, loops::Body &out);
/// Has the guard pass what a store to it would need.
void offerText(Lowering &state, const Value &text);
/// Has the launcher test that no text which the region stores overlaps another that it uses.
void keepTextsApart(Lowering &state);
/// For a variable of a BLOCK in the region, which the host cannot reach.
Value unusableText(const ir::Type &type);

} // namespace f90cuda::regions
