// What follows from the order in which a nest uses the elements of an array.
#pragma once

#include "analysis/accesses.h"

namespace f90cuda::analysis {

/// Whether a read may find what the nest has stored. `accesses` are those to one array, in the order of the
/// text, and `nest` is what its loops change.
bool mayReadStored(const std::vector<Access> &accesses, const loops::Changes &nest);

/// A test, which `region` can precompute, that none of the `measures` falls from a use of an element to a
/// later one, if either is a store. They are in terms of the indices of `loops`, which every access has
/// around it. Null if that cannot hold while those loops are long.
ir::ExprPtr neverFallWhen(const std::vector<ir::ExprPtr> &measures, const std::vector<ir::Range> &loops,
                          const std::vector<Access> &accesses, const loops::Changes &nest,
                          const loops::Changes &region);

} // namespace f90cuda::analysis
