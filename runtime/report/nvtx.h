// NVTX ranges, by which a profiler such as Nsight Systems shows each region's source lines.
#pragma once

#include "support/source_lines.h"

namespace f90cuda::runtime::nvtx {

/// These do nothing unless a profiler is attached, and the runtime was built with NVTX's headers.
void beginRange(const SourceLines &region);
void endRange();

} // namespace f90cuda::runtime::nvtx
