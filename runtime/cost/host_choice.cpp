#include "cost/host_choice.h"

#include "support/thresholds.h"

namespace f90cuda::runtime {
namespace {

/// Arithmetic may be far quicker than its estimate, and then no longer hides a checkpoint or a scatter.
bool surelyRepaysOverhead(const MachineProfile &machine, Work work, int threads) {
  if (cpuOverheadSeconds(machine, work, threads) == 0) return true;
  work.operations *= lanesOf(work) / threshold::bestCaseSpeedUp;
  work.kernelOperations /= threshold::bestCaseSpeedUp;
  return cpuSeconds(machine, work, threads) < threshold::clearGain * originalSeconds(machine, work);
}

} // namespace

bool HostChoice::writesSpreadData(Footprints footprints) const {
  return std::ranges::any_of(footprints, [&](const Footprint *footprint) {
    return std::ranges::any_of(spreadData_, [&](Span spread) { return overlaps(spread, footprint->writes); });
  });
}

int HostChoice::usefulThreads(const MachineProfile &machine, const Work &work, Footprints footprints,
                              int limit) {
  const int best = bestThreads(machine, work, limit);
  const double together = cpuSeconds(machine, work, best);
  const double gain = originalSeconds(machine, work) - together;
  if (best > 1 && work.bytes >= threshold::coreCacheBytes) {
    smallLoopBudget_ = threshold::smallLoopShare * gain;
    spreadData_.clear();
    for (const Footprint *footprint : footprints)
      if (!footprint->hostOnly && !footprint->writes.empty()) spreadData_.push_back(footprint->writes);
    return best;
  }
  if (hasSmallLoopBudget()) {
    // Each call counts, as the launcher of so small a loop would not otherwise have been called.
    smallLoopBudget_ -= together;
    if (writesSpreadData(footprints)) return best;
  }
  // One core may have all of the data in its cache and run it in SIMD lanes, while threads must fetch it.
  const double leastGain = gain * lanesOf(work) / threshold::bestCaseSpeedUp;
  const double start = cpuSeconds(machine, {.launches = work.launches}, best);
  return start + work.bytes / machine.cpu.coreBytes < leastGain ? best : 1;
}

int HostChoice::affordableThreads(const MachineProfile &machine, const Work &work, int wanted) {
  if (wanted <= threadsCreated_) return wanted;
  const int available = bestThreads(machine, work, threadsCreated_);
  const double now = std::min(originalSeconds(machine, work), cpuSeconds(machine, work, available));
  lostWithoutThreads_ += threshold::conservativeShare * (now - cpuSeconds(machine, work, wanted));
  if (lostWithoutThreads_ < (wanted - threadsCreated_) * machine.cpu.threadCreation) return available;
  lostWithoutThreads_ = 0;
  return threadsCreated_ = wanted;
}

HostPlan HostChoice::choose(const MachineProfile &machine, const Work &work, Footprints footprints,
                            int threadLimit) {
  const HostPlan original{.seconds = originalSeconds(machine, work)};
  if (work.parallelism <= 1 || work.needsDevice || work.losesOnThreads) return original;
  const int threads = affordableThreads(machine, work, usefulThreads(machine, work, footprints, threadLimit));
  if (threads == 1 && !work.gainsOnOneCore) return original;
  const double seconds = cpuSeconds(machine, work, threads);
  if (seconds >= threshold::clearGain * original.seconds || !surelyRepaysOverhead(machine, work, threads))
    return original;
  return {Place::Cpu, threads, seconds};
}

} // namespace f90cuda::runtime
