// The command line of f90cuda-stats.
#pragma once

#include <iosfwd>

namespace f90cuda::stats {

/// Returns the exit status.
int runCommand(int count, const char *const *arguments, std::ostream &out, std::ostream &errors);

} // namespace f90cuda::stats
