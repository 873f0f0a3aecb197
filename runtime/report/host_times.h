// Where the host's own time went, and what would be left of the run with a GPU.
#pragma once

#include "report/host_sampler.h"
#include "report/profile.h"

namespace f90cuda::runtime {

struct LocatedSample {
  CallChain chain;
  double seconds = 0;
};

/// The samples add up to `hostSeconds`. One without frames has the time that the thread was not on a core.
std::vector<LocatedSample> locate(const std::vector<HostSample> &samples, CallChains &chains,
                                  double hostSeconds);

/// By the outermost loop that is not over time steps, or else by line. The costliest come first.
std::vector<HostTime> hostTimesOf(const std::vector<LocatedSample> &samples, const Notes &notes);

/// The innermost region whose lines hold the frame, or null.
const RegionRecord *regionAt(const Frame &frame, const RunProfile &profile);

/// The host's time outside regions, and the model's for the regions and the copies.
double forecastOf(const RunProfile &profile, const std::vector<LocatedSample> &samples);

} // namespace f90cuda::runtime
