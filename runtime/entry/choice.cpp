// Where an execution runs, under each value of F90CUDA_TARGET.
#include "entry/host_calls.h"
#include "entry/runtime.h"
#include "f90cuda/abi/notices.h"
#include "memory/gpu_eviction.h"
#include "support/copies.h"
#include "support/floating_point.h"
#include "support/floating_point_guard.h"
#include "support/messages.h"
#include "targets/gpu.h"
#include "targets/threads.h"

namespace f90cuda::runtime {
namespace {

constexpr const char *flushing = "the program flushes subnormal numbers to zero";

Choice original(const char *reason) { return {.reason = reason}; }

Choice originalForSeveralRuntimes() {
  if (!std::exchange(Copies::reported, true))
    warn("several shared libraries hold a runtime of their own, so all loops run as written: link the "
         "libraries with f90cuda, or with the flags of 'pkg-config --libs f90cuda'");
  return original("the process has several runtimes");
}

} // namespace

Choice Runtime::choose(SiteState &site, Module &module, Footprints footprints, const Work &work,
                       bool copyable) {
  if (Copies::several()) return originalForSeveralRuntimes();
  // Only foreign code can reset the device, and nothing stays there while that runs.
  if (gpu_ && !gpuMissing_ && tracker_->empty() && !merger_->busy()) gpuMissing_ = !gpu_->isUsable();
  if (settings_.mode == TargetMode::Auto) return chooseByCost(site, module, footprints, work, copyable);
  if (settings_.mode == TargetMode::Cpu) return chooseCpu(work);
  return chooseDevice(site, module, footprints, work, copyable);
}

Choice Runtime::chooseCpu(const Work &work) const {
  if (work.parallelism <= 1) return original("it has no parallel iterations");
  if (work.needsDevice) return original("only a device can run it in parallel");
  // Whoever names both the target and the number of threads gets them, however small the work is.
  const int limit = threadLimit();
  return {Place::Cpu, settings_.threadCount ? limit : bestThreads(machine(), work, limit)};
}

Choice Runtime::chooseDevice(SiteState &site, Module &module, Footprints footprints, const Work &work,
                             bool copyable) {
  if (gpuMissing_) return original("the program has reset the GPU");
  if (asksForFlushToZero()) return original(flushing);
  if (!copyable) return original("the extent of an array is not known");
  const auto mirrored = [&](const Footprint *footprint) {
    return needsMirror(*footprint) && tracker_->mirrors(hullOf(*footprint));
  };
  if (work.parallelism <= 1 && std::none_of(footprints.begin(), footprints.end(), mirrored))
    return original("it follows its data, which is on the host");
  if (settings_.forecasts && work.parallelism > 1 && !work.needsDevice && !site.history.isLibraryCall)
    return {.place = Place::Cpu,
            .threads = bestThreads(machine(), work, threadLimit()),
            .whyGpuOrNot = "it stands for a run on the GPU",
            .usesDeviceMemory = true};
  if (!gpu_) return {Place::Sim};
  if (module.image)
    return loadGpuCode(site, module) ? Choice{Place::Gpu} : original("the device has too little memory");
  if (!std::exchange(warnedOfNoGpuCode_, true))
    warn("%s was compiled without CUDA, so its regions do not run on the GPU", site.record.file.c_str());
  return original("it was compiled without CUDA");
}

Choice Runtime::chooseByCost(SiteState &site, Module &module, Footprints footprints, const Work &work,
                             bool copyable) {
  const auto obstacle = [&]() -> const char * {
    if (gpuMissing_) return "no GPU can be used";
    if (asksForFlushToZero()) return flushing;
    if (!module.image && !settings_.simStandsForGpu) return "it was compiled without CUDA";
    if (site.lacksGpuCode) return "this GPU cannot load its code";
    return copyable ? nullptr : "the extent of an array is not known";
  };
  leaveGpuIfItLoses();
  PlacementRequest request{
      .work = work, .footprints = footprints, .threadLimit = threadLimit(), .gpuPossible = !obstacle()};
  request.originalIsThreaded = originalIsThreaded;
  site.mayUseGpu = request.gpuPossible;
  if (request.gpuPossible) request.residency = measure(footprints);
  if (tracker_) request.residentBytes = tracker_->mirroredBytes();
  const GpuAccount::Stage before = placement_.gpuStage();
  const Decision decision = placement_.decide(site.history, request);
  if (placement_.gpuStage() == GpuAccount::Stage::Starting && before != placement_.gpuStage())
    beginGpuStart();
  std::atomic_ref(f90cuda2_foresees).store(placement_.wantsForesight(), std::memory_order_relaxed);
  std::string problem;
  if (decision.gpu && (device_ || startGpu(problem)) && (!gpu_ || loadGpuCode(site, module))) {
    startTracking();
    return {.place = gpu_ ? Place::Gpu : Place::Sim, .whyGpuOrNot = decision.why};
  }
  return {decision.host, decision.threads, "no gain is expected", obstacle() ? obstacle() : decision.why};
}

void Runtime::foresee(Address loop, std::span<const LoopLimit> limits) {
  const FloatingPointGuard guard;
  placement_.foresee(loop, limits);
  // Nothing is to be learnt before another region has run.
  std::atomic_ref(f90cuda2_foresees).store(0, std::memory_order_relaxed);
}

void Runtime::leaveGpuIfItLoses() {
  if (tracker_ &&
      placement_.decidesToLeaveGpu(tracker_->toDevice + tracker_->toHost, tracker_->mirroredBytes())) {
    const Because cause(Need::Retreat);
    bringAllBack();
  }
}

void Runtime::chargeLauncher(SiteState &site, const Work &work) {
  if (settings_.mode != TargetMode::Auto) return;
  const FloatingPointGuard guard;
  // Large work counts towards a move to the GPU. Without one, its estimate may only be too high.
  if (site.mayUseGpu && placement_.isWorthAsking(work)) return site.backOff.wasWorthAsking();
  const auto weight = static_cast<std::uint32_t>(std::max(work.touches / threshold::usualTouches, 1));
  placement_.chargeLauncher(work, site.backOff.callWasWasted(weight), tracker_ && !tracker_->empty());
  publish();
}

void Runtime::chargeHostCalls(int count) {
  // A launcher's own allocations are counted too, and its data must stay where it is.
  const bool isInRegion = idleTransactions_.size() != transactions_.size();
  if (settings_.mode != TargetMode::Auto || finished_ || isInRegion) return;
  const FloatingPointGuard guard;
  placement_.chargeHostCalls(count);
  leaveGpuIfItLoses();
  if (tracker_ && placement_.gpuStage() == GpuAccount::Stage::InUse) return;
  idleTrackingSeconds_ += count * threshold::hostCall;
  if (idleTrackingSeconds_ > threshold::idleTracking && f90cuda2_tracking != 0) stopTracking();
}

bool Runtime::loadGpuCode(SiteState &site, Module &module) {
  std::string problem;
  const GpuTarget::Loading loading = loadWithEviction(*gpu_, *tracker_, module, problem);
  if (loading == GpuTarget::Loading::NoMemory) site.backOff.failed();
  if (loading != GpuTarget::Loading::Impossible) return loading == GpuTarget::Loading::Done;
  if (settings_.mode == TargetMode::Gpu)
    fatal("F90CUDA_TARGET is 'gpu', but the code of %s cannot be loaded on the %s: %s",
          site.record.file.c_str(), gpu_->name().c_str(), problem.c_str());
  site.lacksGpuCode = true;
  return false;
}

Residency Runtime::measure(Footprints footprints) const {
  Residency residency;
  for (const Footprint *footprint : footprints) {
    if (!needsMirror(*footprint)) continue;
    if (tracker_) {
      tracker_->measure(*footprint, residency);
      continue;
    }
    for (const Span input : inputsOf(*footprint))
      if (!input.empty()) residency.upload.addCopy(sizeOf(input));
  }
  return residency;
}

} // namespace f90cuda::runtime
