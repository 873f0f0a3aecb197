// Measuring each device.
#pragma once

#include "sweep.h"

namespace f90cuda::tune {

void measureCpu(const Meter &meter, Findings &findings);
/// Follows measureCpu. Returns why there is no GPU to measure, or nothing.
std::string measureGpu(const Meter &meter, Findings &findings);

/// The launch shapes that the samples call for: the defaults, unless others are clearly faster.
runtime::MachineProfile::Shapes chooseShapes(const std::vector<Sample> &update,
                                             const std::vector<Sample> &norm);

} // namespace f90cuda::tune
