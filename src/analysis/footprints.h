// Works out a region's footprints. Conditions that the launcher can evaluate are evaluated, so an absent
// array is never touched.
#pragma once

#include "loops/planned_region.h"

namespace f90cuda::analysis {

/// With `sharesRows`, the trips of inner loops count as parallelism.
loops::Footprints footprintsOf(const loops::Region &region, const loops::TripCounterTable &tripCounters,
                               bool sharesRows, const loops::VariableList &scattered);

} // namespace f90cuda::analysis
