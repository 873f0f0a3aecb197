// Runs a tool on a target of its own choice, whatever F90CUDA_TARGET says.
#pragma once

#include "support/settings.h"

namespace f90cuda::tools {

/// Drops the runtime's state, and starts it with these settings. No Execution may exist.
void restartRuntime(const runtime::Settings &settings);

} // namespace f90cuda::tools
