#include "cost/time_model.h"

#include "support/thresholds.h"

#include <algorithm>
#include <cmath>

namespace f90cuda::runtime {
namespace {

double roofline(const Work &work, double operationRate, double byteRate) {
  return std::max(work.operations / operationRate, work.bytes / byteRate);
}

double byteRateOf(const MachineProfile &machine, int threads) {
  return std::min(threads * machine.cpu.coreBytes, machine.cpu.memoryBytes);
}

double firstTouchSeconds(const MachineProfile &machine, const Work &work, int threads) {
  return threshold::firstTouchSlowdown * work.untouchedBytes / byteRateOf(machine, threads);
}

/// The large arrays that it only stores, which are most likely new.
double untouchedBytes(Footprints footprints) {
  double total = 0;
  for (const Footprint *footprint : footprints)
    if (footprint->reads.empty() && footprint->writes.end != Span::unbounded &&
        sizeOf(footprint->writes) >= threshold::mappedArrayBytes)
      total += static_cast<double>(sizeOf(footprint->writes));
  return total;
}

/// Each copy is cleared, and later read.
double bytesToCopyBins(double binBytes, int threads) {
  const double all = binBytes * threads;
  return all * (2 + (all >= threshold::mappedArrayBytes ? threshold::firstTouchSlowdown : 0));
}

double scatterSeconds(const MachineProfile &machine, const Work &work, int threads) {
  if (threads == 1) return 0;
  const double slowAdditions =
      work.scatteredSums * threshold::bytesWorthOfAtomic / (threads * machine.cpu.coreBytes);
  if (!prefersCopiesOfBins(work.binBytes, work.scatteredSums, threads)) return slowAdditions;
  // An addition that misses the core's cache takes about as long as an atomic one.
  return bytesToCopyBins(work.binBytes, threads) / byteRateOf(machine, threads) +
         (work.binBytes > threshold::coreCacheBytes ? slowAdditions : 0);
}

} // namespace

bool prefersCopiesOfBins(double binBytes, double additions, int threads) {
  return binBytes <= threshold::contendedBinBytes ||
         (binBytes * threads <= threshold::mostCopiedBinBytes &&
          bytesToCopyBins(binBytes, threads) <= additions * threshold::bytesWorthOfAtomic);
}

double lanesOf(const Work &work) { return work.vectorizes ? threshold::vectorLanes : 1; }

Work onFirstExecution(Work work, Footprints footprints) {
  work.untouchedBytes = std::min(work.bytes, untouchedBytes(footprints));
  // The checkpoint's memory is new too.
  if (const double saved = (work.checkpointBytes - work.testBytes) / 2; saved >= threshold::mappedArrayBytes)
    work.checkpointBytes += threshold::firstTouchSlowdown * saved;
  return work;
}

Work withFootprints(Work work, Footprints footprints) {
  double read = 0;
  double written = 0;
  for (const Footprint *footprint : footprints) {
    read += static_cast<double>(sizeOf(footprint->reads));
    written += static_cast<double>(sizeOf(footprint->writes));
    work.touches += footprint->touches;
    if (footprint->isScattered) work.binBytes += static_cast<double>(sizeOf(footprint->writes));
  }
  work.bytes = std::min(work.bytes, read + written) + work.temporaryBytes;
  // All that may be written is saved, however little of it is.
  work.checkpointBytes = work.testBytes + (work.mayAbandon ? 2 * written : 0);
  return work;
}

double launcherSeconds(const MachineProfile &machine, const Work &work) {
  return machine.cpu.launch + std::max(work.touches - threshold::usualTouches, 0) * threshold::furtherTouch;
}

double originalSeconds(const MachineProfile &machine, const Work &work) {
  return roofline(work, lanesOf(work) * machine.cpu.originalOperations, machine.cpu.coreBytes) +
         firstTouchSeconds(machine, work, 1);
}

double leastOriginalSeconds(const MachineProfile &machine, Work work) {
  work.untouchedBytes *= threshold::conservativeShareOfFirstTouch;
  return threshold::conservativeShare * originalSeconds(machine, work);
}

double cpuOverheadSeconds(const MachineProfile &machine, const Work &work, int threads) {
  const double checkpointBytes = work.onlyDeviceAbandons ? work.testBytes : work.checkpointBytes;
  return checkpointBytes / byteRateOf(machine, threads) + scatterSeconds(machine, work, threads);
}

double cpuSeconds(const MachineProfile &machine, const Work &work, int threads) {
  const MachineProfile::Cpu &cpu = machine.cpu;
  const double start = threads > 1 ? cpu.teamStart + threads * cpu.teamStartPerThread : 0;
  return cpu.launch + work.launches * start + cpuOverheadSeconds(machine, work, threads) +
         firstTouchSeconds(machine, work, threads) + work.kernelOperations / (threads * cpu.coreOperations) +
         roofline(work, threads * lanesOf(work) * cpu.coreOperations, byteRateOf(machine, threads));
}

double gpuSeconds(const MachineProfile &machine, const Work &work) {
  const MachineProfile::Gpu &gpu = machine.gpu;
  const double threads = std::max(1.0, work.parallelism);
  // The host must also wait to hear whether the region was abandoned.
  const double checkpoint = work.mayAbandon || work.testBytes > 0
                                ? work.checkpointBytes / gpu.bytes + gpu.launch + gpu.copyLatency
                                : 0;
  const double operations = work.usesDoubles ? gpu.operations : gpu.singleOperations;
  return work.launches * gpu.launch + checkpoint +
         roofline({work.operations + work.kernelOperations, work.bytes + work.privateBytes},
                  std::min(operations, threads * gpu.threadOperations),
                  std::min(gpu.bytes, threads * gpu.threadBytes));
}

double copySeconds(const MachineProfile &machine, Traffic traffic) {
  return static_cast<double>(traffic.copies) * machine.gpu.copyLatency +
         static_cast<double>(traffic.bytes) / machine.gpu.copyBytes;
}

int bestThreads(const MachineProfile &machine, const Work &work, int limit) {
  // time(n) = alone / n + n * perThread is least at this n.
  const double alone = roofline(work, lanesOf(work) * machine.cpu.coreOperations, machine.cpu.coreBytes);
  const double ideal = std::sqrt(alone / (std::max(1, work.launches) * machine.cpu.teamStartPerThread));
  const double most = std::min({static_cast<double>(limit), work.parallelism, ideal});
  if (!(most >= 2)) return 1;
  const int threads = static_cast<int>(most);
  return cpuSeconds(machine, work, threads) < cpuSeconds(machine, work, 1) ? threads : 1;
}

std::int64_t leastWork(const MachineProfile &machine) {
  // Two threads save half of the time, which must cover their start even in the best case.
  const MachineProfile::Cpu &cpu = machine.cpu;
  return std::llround(2 * (cpu.launch + cpu.teamStart + 2 * cpu.teamStartPerThread) * cpu.originalOperations *
                      threshold::bestCaseSpeedUp);
}

} // namespace f90cuda::runtime
