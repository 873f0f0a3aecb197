// Which variables of a region matter after one of its statements.
#pragma once

#include "loops/region.h"

namespace f90cuda::analysis {

/// Whether something after a nest may use a variable's value.
using LiveTest = std::function<bool(const ir::Variable *)>;

/// What the region's statements other than `step`, and the host program, may use.
LiveTest liveOutside(const loops::Region &region, const loops::Stmt &step);

} // namespace f90cuda::analysis
