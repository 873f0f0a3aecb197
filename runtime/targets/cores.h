// How many cores this process may keep busy.
#pragma once

#include "support/mpi_rank.h"

#include <sched.h>

namespace f90cuda::runtime {

/// The affinity mask, as it was before the program's OpenMP bound this thread. Nothing if it is too large.
std::optional<cpu_set_t> allowedCores();

/// The least CPU quota of the process's control groups and their ancestors, in whole cores, if there is one.
/// `root` is put before every path.
std::optional<int> cgroupCores(const std::string &root = "");

/// This process's share of the cores that its job may use.
int coreShare(const std::optional<MpiRank> &rank);

} // namespace f90cuda::runtime
