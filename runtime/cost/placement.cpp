#include "cost/placement.h"

#include <algorithm>
#include <utility>

namespace f90cuda::runtime {

std::int64_t Placement::leastWork() const {
  const bool lowered = host_.expectsFollowers() && !filter_.isRaised();
  return filter_.leastWork() / (lowered ? threshold::remoteDataSlowdown : 1);
}

bool Placement::isWorthAsking(const Work &work) const {
  return threshold::allowance * sureOriginalSeconds(machine, work) >= machine.cpu.launch;
}

void Placement::chargeLauncher(std::uint32_t skips, bool anyResident) {
  const double seconds = machine.cpu.launch + skips * threshold::skippedCall;
  anyResident ? gpu_.charge(seconds) : filter_.wasted(seconds);
}

bool Placement::decidesToLeaveGpu(Traffic copiedSoFar, std::size_t residentBytes) {
  gpu_.charge(copySeconds(machine, copiedSoFar - std::exchange(copiesSeen_, copiedSoFar)));
  gpu_.noteResident(residentBytes);
  return gpu_.decidesToLeave(machine);
}

bool Placement::regionWantsGpu(Ledger &ledger, const Costs &costs) {
  const double toArrive = costs.upload + ledger.expectedPull;
  const double toLeave = costs.download + costs.uploadAgain;
  if (costs.gpu + toArrive > costs.host + toLeave) {
    // The host is cheaper this time, but may not be in the long run.
    const double loss = costs.host + costs.download - costs.gpu;
    if (loss <= 0) return false;
    ledger.lostOnHost += loss;
    if (ledger.lostOnHost < ledger.patienceOnHost * toArrive) return false;
    ledger.patienceOnHost *= 2;
    ledger.lostOnHost = ledger.expectedPull = 0;
    return true;
  }
  // And the other way round.
  if (toArrive == 0 && costs.pulledBack == 0) ledger.patienceOnHost = 1;
  ledger.lostOnGpu =
      std::max(0.0, ledger.lostOnGpu + costs.gpu + costs.upload + costs.pulledBack - costs.host);
  if (ledger.lostOnGpu <= ledger.patienceOnGpu * toLeave) {
    ledger.expectedPull = 0;
    return true;
  }
  ledger.patienceOnGpu *= 2;
  ledger.lostOnGpu = 0;
  ledger.expectedPull = costs.pulledBack;
  return false;
}

Costs Placement::costsOf(Ledger &ledger, const Demand &demand, const HostPlan &host) const {
  const Work &work = demand.work;
  const Residency &residency = demand.residency;
  const double sureOriginal = sureOriginalSeconds(machine, work);
  return {.sureOriginal = sureOriginal,
          .host = std::min(host.seconds, sureOriginal),
          .gpu = gpuSeconds(machine, work) +
                 (ledger.awaitsGpu && !work.mayAbandon ? machine.gpu.copyLatency : 0),
          .upload = copySeconds(machine, residency.upload),
          .download = copySeconds(machine, residency.download),
          .uploadAgain = copySeconds(machine, residency.invalidated),
          .pulledBack = copySeconds(machine, std::exchange(ledger.pulledBack, {})),
          .newData = work.untouchedBytes / machine.gpu.copyBytes};
}

void Placement::decideOnGpu(Ledger &ledger, const Costs &costs, Decision &decision) {
  if (!gpu_.admits(machine, costs)) {
    // This counts towards the region's own move, so that a time loop moves all at once.
    ledger.lostOnHost += std::max(0.0, costs.gain());
    decision.why =
        gpu_.stage() == GpuAccount::Stage::Unstarted  ? "too little work so far to repay starting a GPU"
        : gpu_.stage() == GpuAccount::Stage::Starting ? "the GPU is starting"
                                                      : "the GPU cost the program more than it gained";
    return;
  }
  decision.gpu = regionWantsGpu(ledger, costs);
  if (costs.gain() <= 0)
    decision.why = decision.gpu ? "it follows its data" : "the GPU would be no faster";
  else if (decision.gpu)
    decision.why = "the GPU is faster";
  else
    decision.why = ledger.expectedPull > 0 ? "the host keeps fetching its results"
                                           : "the GPU would not repay the copies yet";
}

Decision Placement::decide(Ledger &ledger, const Demand &demand) {
  const Work &work = demand.work;
  const HostPlan host = host_.choose(machine, work, demand.footprints, demand.threadLimit);
  Decision decision{.host = host.place, .threads = host.threads};
  const std::size_t uploadBytes = demand.residency.upload.bytes;
  if (demand.gpuPossible && static_cast<double>(uploadBytes) > machine.gpu.memory) {
    decision.why = "its data does not fit on the GPU";
  } else if (demand.gpuPossible) {
    const Costs costs = costsOf(ledger, demand, host);
    decideOnGpu(ledger, costs, decision);
    if (decision.gpu) {
      // The host may have taken it all back by the next decision.
      gpu_.noteResident(demand.residentBytes + uploadBytes);
      gpu_.ranOnGpu(costs);
      return decision;
    }
  }
  const double sureOriginal = sureOriginalSeconds(machine, work);
  // However well a kernel vectorises, each thread is relied on for no more than the original code does.
  const double share =
      host.threads == 1 ? 1 : std::max(host.seconds / originalSeconds(machine, work), 1.0 / host.threads);
  const double saved = sureOriginal * (1 - share);
  gpu_.save(saved + threshold::allowance * host.seconds);
  filter_.earned(threshold::wastableShare * saved + threshold::allowance * sureOriginal);
  return decision;
}

} // namespace f90cuda::runtime
