// Assignments. Each is tried as one loop nest first, and gets a temporary only if the dependence test finds
// that an iteration reads what another stores.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// Whether it may stand for a whole array whose lower bounds are not 1: a named constant that was folded, or
/// an array that an assignment converts.
bool mayHideBounds(const ir::ExprPtr &expr);
void copyElement(Lowering &state, const Value &target, const Value &value, const Subscripts &offsets,
                 loops::Body &out);
/// `mask` may be null. For `trustsLists`, see readsOtherIterations. Returns whether it took a temporary.
bool storeAll(Lowering &state, const Value &target, const Value &value, const Element &mask, loops::Body &out,
              bool trustsLists = false);
void lowerAssignment(Lowering &state, const ir::Stmt &stmt, loops::Body &out);

} // namespace f90cuda::regions
