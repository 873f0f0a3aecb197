// Reading, making and looping over the elements of Values.
#pragma once

#include "analysis/accesses.h"
#include "regions/lower/state.h"

namespace f90cuda::regions {

ir::ExprPtr readElement(Lowering &state, const Value &value, const Subscripts &subscripts, loops::Body &out);
/// Offsets count from 0. A scalar ignores them.
ir::ExprPtr readAt(Lowering &state, const Value &value, const Subscripts &offsets, loops::Body &out);
/// Whether it is present, allocated or associated.
ir::ExprPtr exists(Lowering &state, const Value &value);
/// The value as it is now, for a name that is being bound to it.
ir::ExprPtr stable(Lowering &state, const ir::ExprPtr &lowered, loops::Body &out);
Value temporary(Lowering &state, const std::string &name, ir::Type type,
                const std::vector<ir::ExprPtr> &extents, loops::Body &out);
/// A temporary that holds its elements.
Value materialized(Lowering &state, const Value &value, loops::Body &out);
/// Adds a nest of loops, the first extent innermost.
void forEachElement(Lowering &state, const std::vector<ir::ExprPtr> &extents, bool independent,
                    loops::Body &out, const Fill &fill);
/// The perfect nest that is the last statement of some code, and what it stores for others to see.
struct StoredArrays {
  StoredArrays(const Lowering &state, const loops::Body &code);
  std::vector<loops::Loop> nest;
  loops::Changes changes;
  std::vector<std::vector<analysis::Access>> usesOfEach;
};
/// Of the first `depth` loops of the last statement: whether an iteration may read what another stores.
/// With `trustsLists`, an iteration may read the element that it stores even if it looks that up.
bool readsOtherIterations(const Lowering &state, const loops::Body &code, std::size_t depth,
                          bool trustsLists = false);
/// Whether the last statement reads what it stores only at fixed distances, on one side in each dimension.
/// gfortran then runs its loops in the safe direction, and needs no temporary.
bool onlyShifts(const Lowering &state, const loops::Body &code);

} // namespace f90cuda::regions
