// Gathers the profile at the program's end.
#include "entry/runtime.h"
#include "entry/units.h"
#include "report/advice.h"
#include "report/host_times.h"
#include "report/profile_table.h"
#include "support/messages.h"
#include "support/whole_files.h"
#include "targets/gpu.h"
#include "targets/threads.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace f90cuda::runtime {

RunProfile Runtime::profile() const {
  RunProfile profile{.target = settings_.forecasts ? "forecast" : nameOf(settings_.mode),
                     .gpu = gpu_ ? gpu_->name() : ""};
  profile.times = Stopwatch::totals();
  const std::vector<HostSample> samples = sampler_ ? sampler_->samples() : std::vector<HostSample>();
  if (settings_.rank) profile.rank = settings_.rank->global;
  if (tracker_) {
    profile.toDevice = tracker_->toDevice;
    profile.toHost = tracker_->toHost;
    profile.launches = merger_->launches();
  }
  profile.oversubscribedRuns = oversubscribedRuns();
  profile.tuned = !tuning_.cpu.empty();
  profile.notes = Notes::ofThisProcess();

  std::vector<Stack> stacks = transferLog_ ? transferLog_->stacks() : std::vector<Stack>();
  for (const HostSample &sample : samples) stacks.push_back(sample.stack);
  std::uint64_t heldRuns = 0;
  for (const SiteState &site : sites_) {
    stacks.push_back(site.record.callers);
    heldRuns += site.record.heldRuns;
  }
  CallChains chains(stacks, profile.notes);
  if (transferLog_) profile.transfers = transferLog_->transfers(chains);
  for (Transfer &transfer : profile.transfers)
    transfer.predictedSeconds = copySeconds(machine(), transfer.traffic);
  Findings findings{.samples = locate(samples, chains, profile.secondsOf(Activity::Host)),
                    .foreignSymbols = foreignCallees()};
  for (const SiteState &site : sites_) {
    RegionRecord &region = profile.regions.emplace_back(site.record);
    // Launches that start together have one time, of which each takes an equal part.
    if (region.heldRuns != 0)
      region.seconds +=
          merger_->heldSeconds * static_cast<double>(region.heldRuns) / static_cast<double>(heldRuns);
    findings.callers.push_back(chains.of(region.callers));
    findings.lostToCopies += site.history.lostToCopies;
  }
  profile.host = hostTimesOf(findings.samples, profile.notes);
  if (!gpu_) profile.forecastSeconds = forecastOf(profile, findings.samples) + machine().gpu.startUp;
  profile.knowsCopies = tracker_ != nullptr;
  profile.advice = adviceFor(profile, findings);
  return profile;
}

void Runtime::writeProfile() {
  const RunProfile finished = profile();
  sampler_.reset();
  if (settings_.profileTable) std::fputs(toTable(finished).c_str(), stderr);
  if (!settings_.profilePath.empty() && !writeAtomically(settings_.profilePath, toJson(finished)))
    fatal("cannot write the profile '%s': %s", settings_.profilePath.c_str(), std::strerror(errno));
}

} // namespace f90cuda::runtime
