// Puts the time that a run lost down to its causes: obstacles, transfers and failed tests.
#pragma once

#include "report/host_times.h"

namespace f90cuda::runtime {

struct Findings {
  std::vector<LocatedSample> samples;
  std::vector<CallChain> callers; ///< For each of the profile's regions.
  std::set<std::string> foreignSymbols;
  double lostToCopies = 0; ///< By regions that stayed on the host, where their data kept returning.
};

/// The best first. What would gain little of the run is left out.
std::vector<Advice> adviceFor(const RunProfile &profile, const Findings &findings);

} // namespace f90cuda::runtime
