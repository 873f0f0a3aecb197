// Recovers the dimensions of a subscript such as i + (j-1)*ld, whose strides are known only at run time.
#pragma once

#include "analysis/accesses.h"

namespace f90cuda::analysis {

/// Rewrites the accesses to one array, which all lie in `nest`, with a subscript for each stride: `i` and
/// `j-1`. Returns what must hold for equal elements to mean equal subscripts: here, that `i` spans less than
/// `ld`. Subscripts that do not come apart, or whose conditions `region` cannot precompute, stay as they are.
std::vector<ir::ExprPtr> delinearize(std::vector<Access> &accesses, const loops::Changes &nest,
                                     const loops::Changes &region);

} // namespace f90cuda::analysis
