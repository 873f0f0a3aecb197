// The command line of f90cuda-tune.
#pragma once

#include <iosfwd>

namespace f90cuda::tune {

/// Returns the exit status: 1 for a failure, 2 for a bad command line. Progress goes to `errors`.
int runCommand(int count, const char *const *arguments, std::ostream &out, std::ostream &errors);

} // namespace f90cuda::tune
