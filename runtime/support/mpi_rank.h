// This process's place in an MPI job, from the variables that its launcher sets. MPI itself may not have
// started.
#pragma once

#include "support/variables.h"

#include <sys/types.h>

namespace f90cuda::runtime {

struct MpiRank {
  int global = 0;
  int local = 0; ///< Among the ranks on this machine.
  int localCount = 1;
  const char *variable = nullptr; ///< One that the launcher has set for this rank, and does not have itself.
};

/// Nothing if no launcher started this process.
std::optional<MpiRank> readRank(const VariableLookup &environment);

/// The first process from `parent` upwards that is not part of the rank, as a wrapper script is. `root` is
/// put before every path.
pid_t launcherOf(const MpiRank &rank, pid_t parent, const std::string &root = "");

} // namespace f90cuda::runtime
