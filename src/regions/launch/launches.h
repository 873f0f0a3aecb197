// Completes each Launch: bounds the trips of the loops that are not rectangular, and finds a final copy back.
// `a = f(cshift(a, 1))` computes into a temporary and copies that back. Where the copy is of all of both
// arrays, a device can exchange their memory instead.
#pragma once

#include "loops/host_view.h"
#include "loops/plan.h"

namespace f90cuda::regions {

void completeLaunches(loops::Plan &plan, const loops::HostView &host);

} // namespace f90cuda::regions
