// Finds a procedure's regions. The outermost statement that can be one is taken; where that fails, or may
// decline at run time, the statements inside it are tried.
#pragma once

#include "ir/remark.h"
#include "regions/pipeline.h"

namespace f90cuda::regions {

struct FoundRegion {
  ir::LaunchSite site;
  CompiledRegion compiled;
  bool isFused = false; ///< It encloses the regions of its statements.
};

struct WaitingSite {
  ir::LaunchSite site;
  ir::WaitingLoop loop;
};

/// Each in source order. Neither names its launchers yet.
struct Found {
  std::vector<FoundRegion> regions;
  std::vector<WaitingSite> waiting;
};

struct SearchOptions {
  bool strictFp = false;
  const facts::Directives &directives;
  std::span<const ir::Procedure *const> addressTaken;
  PassLog &log;
};

/// Adds a remark for every loop and array statement, and to `program` a variable for the
/// value of each reduction.
Found findRegions(ir::Program &program, const ir::Procedure &procedure, const SearchOptions &options,
                  std::vector<ir::Remark> &remarks);

} // namespace f90cuda::regions
