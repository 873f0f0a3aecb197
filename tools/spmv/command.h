// The command line of f90cuda-spmv.
#pragma once

#include <iosfwd>

namespace f90cuda::spmv {

/// Returns the exit status.
int runCommand(int count, const char *const *arguments, std::ostream &out, std::ostream &errors);

} // namespace f90cuda::spmv
