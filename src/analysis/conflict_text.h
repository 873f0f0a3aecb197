// A dependence in the user's terms, for a remark.
#pragma once

#include "analysis/dependence.h"
#include "loops/host_view.h"

namespace f90cuda::analysis {

loops::Refusal refusalFor(const Conflict &conflict, const loops::HostView &host);

} // namespace f90cuda::analysis
