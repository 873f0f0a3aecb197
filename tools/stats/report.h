// What f90cuda-stats prints.
#pragma once

#include "measure.h"

namespace f90cuda::stats {

/// The five lines of the first run, and a table of times if there are several.
std::string toText(std::span<const Measurement> runs, bool population);
std::string toJson(std::span<const Measurement> runs, bool population);

} // namespace f90cuda::stats
