// Finds a procedure's regions. The outermost statement that can be one is taken; where that fails, or may
// decline at run time, the statements inside it are tried.
#pragma once

#include "ir/remark.h"
#include "transform/operands.h"

namespace f90cuda::transform {

struct PlannedRegion {
  ir::LaunchSite region; ///< Without its launcher's name.
  ir::Location location;
  int endLine = 0;
  std::unique_ptr<Draft> draft;
  Plan plan;
  Interface interface;
  bool isFused = false; ///< It encloses the regions of its statements.
};

struct RegionOptions {
  bool strictFp = false;
  const Directives &directives;
  std::function<bool(const ir::Procedure &, const ir::ExprPtr &)> canName;
};

/// In source order. Adds a remark for every loop and array statement.
std::vector<PlannedRegion> findRegions(ir::Program &program, const ir::Procedure &procedure,
                                       const RegionOptions &options, std::vector<ir::Remark> &remarks);

} // namespace f90cuda::transform
