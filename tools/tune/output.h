// The three forms in which the findings are printed. docs/tuning.md describes them.
#pragma once

#include "sweep.h"

namespace f90cuda::tune {

std::string toSummary(const Findings &findings);
std::string toJson(const Findings &findings);
std::string toCsv(const Findings &findings);

} // namespace f90cuda::tune
