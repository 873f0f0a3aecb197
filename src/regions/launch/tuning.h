// How nvcc is to compile each DeviceMap: in which forms, and with what limits.
#pragma once

#include "loops/host_view.h"
#include "loops/plan.h"

namespace f90cuda::regions {

void tuneDeviceMaps(loops::Plan &plan, const loops::HostView &host);

} // namespace f90cuda::regions
