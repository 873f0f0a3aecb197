#include "cost/placement.h"

#include <algorithm>
#include <utility>

namespace f90cuda::runtime {

/// Seconds, for one execution.
struct Placement::Costs {
  double original;
  double host;
  double gpu;
  double upload;
  double download;
  double uploadAgain; ///< Of what a run on the host would put out of date.
  double pulledBack;  ///< What the host fetched after the previous run.
};

int Placement::usefulThreads(const Work &work, int limit) {
  const int best = bestThreads(machine, work, limit);
  if (best == 1) return 1;
  const double together = cpuSeconds(machine, work, best);
  const double alone = originalSeconds(machine, work);
  constexpr double coreCacheBytes = 1 << 20;
  if (work.bytes >= coreCacheBytes) {
    spareForFollowers_ = alone - together;
    return best;
  }
  if (spareForFollowers_ > 0) {
    spareForFollowers_ -= together;
    return best;
  }
  // One core may have all of the data in its cache and run it in SIMD lanes, while threads must fetch it.
  const double gainFromLanes = work.vectorizes ? 2 : 8;
  const double start = cpuSeconds(machine, {.launches = work.launches}, best);
  return start + work.bytes / machine.cpu.coreBytes < (alone - together) / gainFromLanes ? best : 1;
}

std::int64_t Placement::leastWork() const {
  constexpr int slowdownOfRemoteData = 8;
  return spareForFollowers_ > 0 ? leastWork_ / slowdownOfRemoteData : leastWork_;
}

int Placement::affordableThreads(const Work &work, int limit) {
  const int wanted = usefulThreads(work, limit);
  if (wanted <= threadsCreated_) return wanted;
  const int available = bestThreads(machine, work, threadsCreated_);
  lostWithoutThreads_ += cpuSeconds(machine, work, available) - cpuSeconds(machine, work, wanted);
  // A new thread may wait for the scheduler's next tick, which a short program would not make up for.
  constexpr double firstTeam = 10e-3;
  if (lostWithoutThreads_ <
      (wanted - threadsCreated_) * machine.cpu.threadCreation + (threadsCreated_ == 1 ? firstTeam : 0))
    return available;
  lostWithoutThreads_ = 0;
  threadsCreated_ = wanted;
  return wanted;
}

/// A program with long loops has more to come. If it has not, the estimates still put it ahead of the
/// original code.
bool Placement::canStartEarly(const Costs &costs, const Work &work) {
  constexpr double longLoop = 50e-3;
  // The original code may well be faster than its estimate, and the start slower.
  constexpr double margin = 1.75;
  if (costs.original < longLoop || costs.gpu >= costs.host) return false;
  const double ifNothingFollows = costs.gpu + costs.upload + work.untouchedBytes / machine.gpu.copyBytes;
  if (savedInLongLoops_ + costs.original - ifNothingFollows > margin * machine.gpu.startUp) return true;
  savedInLongLoops_ += costs.original - costs.host;
  return false;
}

bool Placement::programMayUseGpu(const Costs &costs, const Demand &demand) {
  const double copies =
      copySeconds(machine, demand.copiedSoFar - std::exchange(copiesSeen_, demand.copiedSoFar));
  if (!hasStarted_ && canStartEarly(costs, demand.work)) toll_ = 0;
  if (toll_ > 0) {
    const double gain = std::max(0.0, costs.host - costs.gpu);
    // Threads that are far ahead of the original code have saved the time for an earlier start.
    constexpr double farAhead = 4;
    const bool canAffordIt = demand.copiedSoFar.copies == 0 && costs.original >= farAhead * costs.host;
    // The execution that pays the last of the toll may go itself, if the rest of its gain covers its copies.
    const bool goes = gain - toll_ >= costs.upload;
    toll_ -= canAffordIt ? 2 * gain : gain;
    return goes;
  }
  hasStarted_ = true;
  deficit_ += copies;
  profit_ -= copies;
  peakMirroredBytes_ = std::max(peakMirroredBytes_, demand.mirroredBytes);
  // Moving in, and the odd output, are to be expected.
  constexpr double toleratedCopiesOfAll = 4;
  constexpr std::uint64_t toleratedLatencies = 64;
  if (deficit_ <= toleratedCopiesOfAll * copySeconds(machine, {peakMirroredBytes_, toleratedLatencies}))
    return true;
  patience_ = profit_ > 0 ? 1 : 4 * patience_;
  toll_ = patience_ * deficit_;
  deficit_ = profit_ = 0;
  peakMirroredBytes_ = 0;
  return false;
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

Decision Placement::decide(Ledger &ledger, const Demand &demand) {
  const Work &work = demand.work;
  Decision decision;
  const double original = originalSeconds(machine, work);
  double host = original;
  if (work.parallelism > 1) {
    // Estimates are rough, and the original code is never slower than itself.
    constexpr double clearGain = 0.9;
    const int threads = affordableThreads(work, demand.threadLimit);
    // A body that may be abandoned has exits, so one thread will not vectorise it and repay the checkpoint.
    const bool mayGain = threads > 1 || !work.mayAbandon;
    if (const double cpu = cpuSeconds(machine, work, threads); mayGain && cpu < clearGain * host) {
      decision = {.host = Place::Cpu, .threads = threads};
      host = cpu;
    }
  }
  const Traffic pulledBack = std::exchange(ledger.pulledBack, {});
  const Residency &residency = demand.residency;
  if (!demand.gpuPossible) return decision;
  if (static_cast<double>(residency.upload.bytes) > machine.gpu.memory) {
    decision.why = "its data does not fit on the GPU";
    return decision;
  }

  const Costs costs{.original = original,
                    .host = host,
                    .gpu = gpuSeconds(machine, work),
                    .upload = copySeconds(machine, residency.upload),
                    .download = copySeconds(machine, residency.download),
                    .uploadAgain = copySeconds(machine, residency.invalidated),
                    .pulledBack = copySeconds(machine, pulledBack)};
  if (!programMayUseGpu(costs, demand)) {
    // This counts towards the region's own move, so that a time loop moves all at once.
    ledger.lostOnHost += std::max(0.0, costs.host - costs.gpu);
    decision.why = demand.copiedSoFar.copies == 0 ? "too little work so far to repay starting a GPU"
                                                  : "the program's copies cost more than the GPU gained";
    return decision;
  }
  decision.gpu = regionWantsGpu(ledger, costs);
  if (costs.gpu >= costs.host)
    decision.why = decision.gpu ? "it follows its data" : "the GPU would be no faster";
  else if (decision.gpu)
    decision.why = "the GPU is faster";
  else
    decision.why = ledger.expectedPull > 0 ? "the host keeps fetching its results"
                                           : "the GPU would not repay the copies yet";
  if (decision.gpu) {
    // The host may have taken it all back by the next decision.
    peakMirroredBytes_ =
        std::max<std::size_t>(peakMirroredBytes_, demand.mirroredBytes + residency.upload.bytes);
    deficit_ = std::max(0.0, deficit_ - (costs.host - costs.gpu));
    profit_ += costs.host - costs.gpu;
  }
  return decision;
}

} // namespace f90cuda::runtime
