// Seconds that things are expected to take: pure functions of a machine profile.
#pragma once

#include "cost/machine_profile.h"
#include "memory/footprint_checks.h"
#include "support/traffic.h"

namespace f90cuda::runtime {

/// With its checkpoint, and the bytes that must come from memory: one that is used again is taken to be
/// cached.
Work withFootprints(Work work, Footprints footprints);
/// Adds the pages that a region's first execution is the first to use.
Work onFirstExecution(Work work, Footprints footprints);

double lanesOf(const Work &work);
/// What it costs to call a launcher, even one that then declines.
double launcherSeconds(const MachineProfile &machine, const Work &work);
double originalSeconds(const MachineProfile &machine, const Work &work);
/// A time that the original code is unlikely to beat.
double leastOriginalSeconds(const MachineProfile &machine, Work work);
/// Whether threads had better add to copies of the bins than to the bins themselves, atomically.
bool prefersCopiesOfBins(double binBytes, double additions, int threads);
/// What a kernel on the CPU spends on things that the original code has no need of.
double cpuOverheadSeconds(const MachineProfile &machine, const Work &work, int threads);
double cpuSeconds(const MachineProfile &machine, const Work &work, int threads);
double gpuSeconds(const MachineProfile &machine, const Work &work);
double copySeconds(const MachineProfile &machine, Traffic traffic);

/// The number of threads, at most `limit`, that does the work soonest.
int bestThreads(const MachineProfile &machine, const Work &work, int limit);
/// Operations below which a region cannot repay the call of its launcher, while nothing is on a device.
std::int64_t leastWork(const MachineProfile &machine);

} // namespace f90cuda::runtime
