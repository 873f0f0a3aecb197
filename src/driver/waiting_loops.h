// The link's own compilation: launchers and kernels for the loops that call procedures of other files. See
// docs/internals/linking.md.
#pragma once

#include "driver/command_line.h"
#include "driver/toolchain.h"
#include "ir/remark.h"

namespace f90cuda::driver {

/// What a command has to tell once it is done.
struct Report {
  std::vector<ir::Remark> remarks;
  support::Timings passTimings;
};

/// Returns the objects to add to the link. After a fault of its own it warns, and those loops run as written.
Arguments finishWaitingLoops(const CommandLine &line, const std::vector<Input> &inputs,
                             const Toolchain &tools, Report &report);

} // namespace f90cuda::driver
