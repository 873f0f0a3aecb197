// Finds a procedure's regions. The outermost statement that can be one is taken; where that fails, or may
// decline at run time, the statements inside it are tried.
#pragma once

#include "ir/remark.h"
#include "regions/pipeline.h"

namespace f90cuda::regions {

struct FoundRegion {
  ir::LaunchSite site; ///< Without its launcher's name.
  CompiledRegion compiled;
  bool isFused = false; ///< It encloses the regions of its statements.
};

struct SearchOptions {
  bool strictFp = false;
  const facts::Directives &directives;
  PassLog &log;
};

/// In source order. Adds a remark for every loop and array statement, and to `program` a variable for the
/// value of each reduction.
std::vector<FoundRegion> findRegions(ir::Program &program, const ir::Procedure &procedure,
                                     const SearchOptions &options, std::vector<ir::Remark> &remarks);

} // namespace f90cuda::regions
