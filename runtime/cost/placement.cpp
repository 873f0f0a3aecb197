#include "cost/placement.h"

#include <algorithm>
#include <utility>

namespace f90cuda::runtime {

namespace {

/// The program's own threads do as well as ours would, so they run it.
HostPlan threadedOriginal(const MachineProfile &machine, const PlacementRequest &request) {
  const Work &work = request.work;
  return {.seconds =
              std::min(originalSeconds(machine, work), cpuSeconds(machine, work, request.threadLimit))};
}

double leastOriginalOf(const MachineProfile &machine, const PlacementRequest &request, const HostPlan &host) {
  const double least = leastOriginalSeconds(machine, request.work);
  return request.originalIsThreaded ? std::min(least, threshold::conservativeShare * host.seconds) : least;
}

/// The savings must cover a set-up anyway, so what is lost without it need not be counted cautiously.
double lostWithoutSetUp(const Costs &costs) {
  return costs.gain() * (costs.gain() > 0 ? threshold::hostUnderestimate : 1);
}

} // namespace

std::int64_t Placement::leastWork() const {
  const bool lowered = host_.hasSmallLoopBudget() && !filter_.isRaised();
  return filter_.leastWork() / (lowered ? threshold::remoteDataSlowdown : 1);
}

bool Placement::isWorthAsking(const Work &work) const {
  return threshold::allowance * leastOriginalSeconds(machine, work) >= launcherSeconds(machine, work);
}

void Placement::chargeLauncher(const Work &work, std::uint32_t skips, bool anyResident) {
  const double seconds = launcherSeconds(machine, work) + skips * threshold::skippedCall;
  anyResident ? gpu_.charge(seconds) : filter_.wasted(seconds);
}

bool Placement::decidesToLeaveGpu(Traffic copiedSoFar, std::size_t residentBytes) {
  gpu_.charge(copySeconds(machine, copiedSoFar - std::exchange(copiesSeen_, copiedSoFar)));
  gpu_.noteResident(residentBytes);
  return gpu_.decidesToLeave(machine);
}

bool Placement::regionWantsGpu(RegionHistory &history, const Costs &costs) {
  const double toArrive = costs.upload + history.expectedFetches;
  const double toLeave = costs.download + costs.uploadAgain;
  if (costs.gpu + toArrive > costs.host + toLeave) {
    // The host is cheaper this time, but may not be in the long run.
    const double loss = costs.host + costs.download - costs.gpu;
    if (loss <= 0) return false;
    history.lostOnHost += loss;
    if (history.lostOnHost < history.hysteresisOnHost * toArrive) return false;
    history.hysteresisOnHost *= 2;
    history.lostOnHost = history.expectedFetches = 0;
    return true;
  }
  // And the other way round.
  if (toArrive == 0 && costs.hostFetches == 0) history.hysteresisOnHost = 1;
  history.lostOnGpu =
      std::max(0.0, history.lostOnGpu + costs.gpu + costs.upload + costs.hostFetches - costs.host);
  if (history.lostOnGpu <= history.hysteresisOnGpu * toLeave) {
    history.expectedFetches = 0;
    return true;
  }
  history.hysteresisOnGpu *= 2;
  history.lostOnGpu = 0;
  history.expectedFetches = costs.hostFetches;
  return false;
}

Costs Placement::costsOf(RegionHistory &history, const PlacementRequest &request,
                         const HostPlan &host) const {
  const Work &work = request.work;
  const Residency &residency = request.residency;
  const double leastOriginal = leastOriginalOf(machine, request, host);
  return {.leastOriginal = leastOriginal,
          .host = std::min(host.seconds, leastOriginal),
          .gpu = gpuSeconds(machine, work) +
                 (history.awaitsGpu && !work.mayAbandon ? machine.gpu.copyLatency : 0),
          .upload = copySeconds(machine, residency.upload),
          .download = copySeconds(machine, residency.download),
          .uploadAgain = copySeconds(machine, residency.invalidated),
          .hostFetches = copySeconds(machine, std::exchange(history.hostFetches, {})),
          .newData = work.untouchedBytes / machine.gpu.copyBytes,
          .setUp = history.setUp};
}

/// As for the GPU's start: enough must have been lost without it, and saved to pay for it.
bool Placement::affordsSetUp(RegionHistory &history, const Costs &costs) const {
  history.lostBeforeSetUp += std::max(0.0, lostWithoutSetUp(costs) + costs.download + costs.uploadAgain);
  return history.lostBeforeSetUp >= threshold::lossBeforeStart * history.setUp && gpu_.affordsSetUp(costs);
}

void Placement::decideOnGpu(RegionHistory &history, const Costs &costs, Decision &decision) {
  if (!gpu_.admits(machine, costs)) {
    // This counts towards the region's own move, so that a time loop moves all at once.
    history.lostOnHost += std::max(0.0, costs.gain());
    history.lostBeforeSetUp += std::max(0.0, lostWithoutSetUp(costs));
    if (gpu_.stage() == GpuAccount::Stage::Left) history.lostToCopies += std::max(0.0, costs.gain());
    decision.why =
        gpu_.stage() == GpuAccount::Stage::Unstarted  ? "too little work so far to repay starting a GPU"
        : gpu_.stage() == GpuAccount::Stage::Starting ? "the GPU is starting"
                                                      : "the GPU cost the program more than it gained";
    return;
  }
  if (history.setUp > 0 && !affordsSetUp(history, costs)) {
    history.lostOnHost += std::max(0.0, costs.gain());
    decision.why = "too little work so far to repay setting up its CUDA library";
    return;
  }
  // What the host fetched for a library's sake, it no longer will.
  if (std::exchange(history.setUpsSeen, setUps_) != setUps_) {
    history.expectedFetches = 0;
    history.hysteresisOnHost = 1;
  }
  decision.gpu = regionWantsGpu(history, costs);
  if (decision.gpu && history.setUp > 0) {
    gpu_.save(-history.setUp);
    history.lostBeforeSetUp = 0;
    ++setUps_;
  }
  if (!decision.gpu) history.lostToCopies += std::max(0.0, costs.gain());
  if (costs.gain() <= 0)
    decision.why = decision.gpu ? "it follows its data" : "the GPU would be no faster";
  else if (decision.gpu)
    decision.why = "the GPU is faster";
  else
    decision.why = history.expectedFetches > 0 ? "the host keeps fetching its results"
                                               : "the GPU would not repay the copies yet";
}

Decision Placement::decide(RegionHistory &history, const PlacementRequest &request) {
  const Work &work = request.work;
  const HostPlan host =
      request.originalIsThreaded
          ? threadedOriginal(machine, request)
          : host_.choose(machine, work, request.footprints, history.isLibraryCall ? 1 : request.threadLimit);
  Decision decision{.host = host.place, .threads = host.threads};
  const std::size_t uploadBytes = request.residency.upload.bytes;
  if (request.gpuPossible && static_cast<double>(uploadBytes) > machine.gpu.memory) {
    decision.why = "its data does not fit on the GPU";
  } else if (request.gpuPossible) {
    const Costs costs = costsOf(history, request, host);
    decideOnGpu(history, costs, decision);
    if (decision.gpu) {
      // The host may have taken it all back by the next decision.
      gpu_.noteResident(request.residentBytes + uploadBytes);
      gpu_.ranOnGpu(costs);
      return decision;
    }
  }
  const double leastOriginal = leastOriginalOf(machine, request, host);
  // However well a kernel vectorises, each thread is relied on for no more than the original code does.
  const double share =
      host.threads == 1 ? 1 : std::max(host.seconds / originalSeconds(machine, work), 1.0 / host.threads);
  const double saved = leastOriginal * (1 - share);
  gpu_.save(saved + threshold::allowance * host.seconds);
  filter_.earned(threshold::wastableShare * saved + threshold::allowance * leastOriginal);
  return decision;
}

} // namespace f90cuda::runtime
