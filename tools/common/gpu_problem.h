// Whether a tool can use a GPU, asked before the runtime is told to.
#pragma once

#include "f90cuda/abi/execution.h"

#include <string>

namespace f90cuda::tools {

/// Empty if there is a GPU and `module` has code for one.
std::string gpuProblem(const Module &module);

} // namespace f90cuda::tools
