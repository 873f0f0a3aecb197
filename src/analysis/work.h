// The work of a region's statements, for the runtime's cost model.
#pragma once

#include "analysis/accesses.h"
#include "loops/footprints.h"
#include "loops/kernel.h"
#include "loops/region.h"

namespace f90cuda::analysis {

/// Of the statements themselves, and not of those in them. `accesses` are theirs.
loops::AddWork workOf(const loops::Region &region, const loops::Body &body,
                      const std::vector<const Access *> &accesses);

/// `trip` is that of a loop which adds up an element of a MATMUL.
loops::AddWork asMatmulTerm(const loops::AddWork &trip);

bool storesTermsOfScan(const loops::Region &region, const loops::Body &body);
/// `trip` is in the pass that finds the terms of a prefix sum, which the original code does not make. Only
/// the loop that stores them is taken to miss the cache.
loops::AddWork asCountingPass(loops::AddWork trip, bool storesTerms);

loops::AddMatmulWork workOf(const loops::Matmul &call, const loops::Changes &inRegion);

/// Of a wavefront: about how many diagonals of points it has. Never zero.
ir::ExprPtr diagonalsOf(const loops::Kernel &kernel);

/// For `do i; do k = first(i), first(i+1) - 1`: the inner trips of all rows together. Null for other loops.
ir::ExprPtr entriesOfAllRows(const loops::Region &region, loops::Loop rows, loops::Loop inner,
                             bool surelyRuns);

} // namespace f90cuda::analysis
