// A region with everything that has been decided about it. Code generation only prints this.
#pragma once

#include "loops/footprints.h"
#include "loops/interface.h"
#include "loops/plan.h"

namespace f90cuda::loops {

/// Scalars in which a CPU kernel counts how often a loop starts, and its trips.
struct TripCounters {
  const Variable *starts = nullptr;
  const Variable *trips = nullptr;
};

/// By the ids of the inner loops that may end early.
using TripCounterTable = std::map<int, TripCounters>;

/// What the launcher tells the runtime, which then chooses where the region runs.
struct Forecast {
  Footprints footprints;
  ExprPtr launches;       ///< Precomputable.
  VariableList scattered; ///< The host's arrays that the CPU's threads add to together.
  bool needsDevice = false;
  bool needsCheckpoint = false;    ///< If it is abandoned, it must put back what it has stored.
  bool onlyDeviceAbandons = false; ///< The CPU then takes no checkpoint.
  bool usesDoubles = true;
  bool vectorizes = false;     ///< So does the original code, then.
  bool mayBeHeld = false;      ///< Its launch may wait for others.
  bool gainsOnOneCore = false; ///< It runs in lockstep.
  bool hasSearch = false;      ///< A kernel records what share of its iterations it ran...
  bool isAllSearch = false;    ///< ...and that share scales all the work.
};

struct PlannedRegion {
  Region region;
  Plan plan;
  TripCounterTable tripCounters;
  Interface interface;
  Forecast forecast;
};

} // namespace f90cuda::loops
