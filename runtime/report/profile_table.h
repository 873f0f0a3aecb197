// What F90CUDA_PROFILE=1 prints.
#pragma once

#include "report/profile.h"

namespace f90cuda::runtime {

/// The regions, the transfers, the time and the advice, each with the costliest first.
std::string toTable(RunProfile profile);

} // namespace f90cuda::runtime
