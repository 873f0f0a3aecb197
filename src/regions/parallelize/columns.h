// The two uses of the column form, in which one thread takes a column through all the levels.
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// For a serial loop over levels, one of the region's: the statements that replace it, or nothing.
loops::Body withColumnsOutermost(loops::Loop levels, const analysis::LiveTest &isLive, loops::Region &region);

struct BlocksAndColumns {
  loops::Stmt nest;
  std::vector<ir::ExprPtr> conditions;
  bool sweepsEachLevel = false;
  /// It abandons if a column reads a scalar that it has not set, as after an IF chain with no ELSE.
  bool addsChecks = false;
};

/// For a parallel nest over blocks of columns: the nest with the columns in its band.
std::optional<BlocksAndColumns> withColumnsInBand(const analysis::NestAnalysis &blocks,
                                                  const analysis::LiveTest &isLive, loops::Region &region);

} // namespace f90cuda::regions
