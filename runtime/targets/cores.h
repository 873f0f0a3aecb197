// How many cores this process may keep busy.
#pragma once

#include "support/settings.h"

namespace f90cuda::runtime {

/// The least CPU quota of the process's control groups and their ancestors, in whole cores, if there is one.
/// `root` is put before every path.
std::optional<int> cgroupCores(const std::string &root = "");

/// This process's share of the cores that its job may use, or INT_MAX if only its affinity mask limits it.
int coreShare(const std::optional<Rank> &rank);

} // namespace f90cuda::runtime
