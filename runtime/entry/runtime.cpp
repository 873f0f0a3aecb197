// The runtime's start and end.
#include "entry/runtime.h"

#include "entry/host_calls.h"
#include "f90cuda/abi/notices.h"
#include "launch/shapes.h"
#include "memory/gpu_eviction.h"
#include "memory/heap_blocks.h"
#include "support/copies.h"
#include "support/floating_point_guard.h"
#include "support/lock.h"
#include "support/openmp.h"
#include "support/stopwatch.h"
#include "support/this_process.h"
#include "targets/gpu_start.h"
#include "targets/sim.h"
#include "targets/threads.h"

#include <cstdlib>
#include <pthread.h>
#include <unistd.h>

alignas(64) std::int32_t f90cuda2_resident = 0;
alignas(64) std::int32_t f90cuda2_tracking = 0;
alignas(64) std::int32_t f90cuda2_foresees = 0;
alignas(64) std::int32_t f90cuda2_caller = static_cast<std::int32_t>(f90cuda::Caller::Foreign);
// Until the runtime has started, so that the first launcher starts it in a library that has no main program.
alignas(64) std::int64_t f90cuda2_least_work = INT64_MIN;

namespace f90cuda::runtime {
namespace {

/// Other threads read the flags without the lock, and should not lose their cached copy for nothing.
template <class Flag> void setFlag(Flag &flag, Flag value) {
  if (flag != value) std::atomic_ref(flag).store(value, std::memory_order_relaxed);
}

/// Runs before the program's own constructors, so that a forced device knows every heap block.
[[gnu::constructor(101)]] void trackFromTheStart() {
  const char *target = std::getenv("F90CUDA_TARGET");
  const std::optional<TargetMode> mode = parseMode(target ? target : "");
  if (mode == TargetMode::Gpu || mode == TargetMode::Sim) f90cuda2_tracking = 1;
}

[[gnu::constructor(101)]] void countThisCopy() { Copies::add(&f90cuda2_resident); }

bool hasGpuDeviceFile() { return access("/dev/nvidiactl", F_OK) == 0; }

std::int64_t leastWorkFor(const Settings &settings, const Placement &placement) {
  if (settings.mode == TargetMode::Auto) return placement.leastWork();
  return settings.mode == TargetMode::Serial && !settings.profiling() ? INT64_MAX : INT64_MIN;
}

} // namespace

Runtime::Runtime(Settings settings, Tuning tuning)
    : settings_(std::move(settings)), tuning_(std::move(tuning)), placement_(tuning_.machine),
      gpuStart_(std::make_unique<GpuStart>(settings_.rank ? settings_.rank->local : 0)) {
  Stopwatch::restart(settings_.profiling());
  // Under verification, the pages of a stack may be protected.
  if (settings_.profiling() && !settings_.verify) sampler_ = std::make_unique<HostSampler>();
  if (settings_.simStandsForGpu) placement_.machine.gpu.startUp = 0;
  configureThreads(settings_);
  configureShapes(machine().shapes);
  if (settings_.mode == TargetMode::Sim) adopt(std::make_unique<SimTarget>(settings_.simMemory));
  if (std::string problem; settings_.mode == TargetMode::Gpu && !startGpu(problem))
    fatal("F90CUDA_TARGET is 'gpu', but no GPU can be used: %s", problem.c_str());
  if (settings_.verify) startVerifying();
  // Calls on the program's own threads are not counted, so nothing would end their tracking.
  if (settings_.mode == TargetMode::Auto && !openmp::threadLimit() &&
      (settings_.simStandsForGpu || hasGpuDeviceFile()))
    startTracking();
  publish();
}

Runtime::~Runtime() = default;

void Runtime::startTracking() {
  if (f90cuda2_tracking == 0) callerIsUnknown = true;
  setFlag(f90cuda2_tracking, 1);
  idleTrackingSeconds_ = 0;
}

void Runtime::stopTracking() {
  std::atomic_ref(f90cuda2_tracking).store(0, std::memory_order_relaxed);
  f90cuda2_caller = static_cast<std::int32_t>(Caller::Foreign);
  // Nothing would report the end of the others.
  knownObjects().forget([](const KnownObject &object) {
    return !object.isStatic && !(object.isHeap && HeapBlocks::seesAllFrees);
  });
}

void Runtime::startVerifying() {
  verifier_ = std::make_unique<Verifier>(settings_.verifyTolerance,
                                         [this](Span span) { hostAccess(span, HostUse::Read); });
  // Only what is known to be memory can be saved and put back.
  startTracking();
  if (settings_.mode != TargetMode::Auto) return;
  // The original code keeps all data on the host, so nothing would ever be worth moving.
  std::string problem;
  settings_.mode = !startGpu(problem) ? TargetMode::Cpu : gpu_ ? TargetMode::Gpu : TargetMode::Sim;
}

Runtime &Runtime::start() {
  return *locked([] {
    if (Runtime *runtime = ifStarted()) return runtime;
    const FloatingPointGuard guard;
    return &restart(readSettings(std::getenv), loadTuning(tuningPath(std::getenv)));
  });
}

Runtime &Runtime::restart(const Settings &settings, const Tuning &tuning) {
  const Lock lock;
  Runtime *previous = instance_.exchange(nullptr);
  if (!previous) {
    std::atexit(finishAtExit);
    // A child can use neither its parent's GPU nor its threads, and the profile is the parent's to write.
    const auto beforeFork = [] {
      Lock::acquire();
      if (Runtime *runtime = ifStarted()) runtime->gpuStart_->wait();
    };
    pthread_atfork(beforeFork, Lock::release, [] {
      if (Runtime *runtime = ifStarted()) runtime->finished_ = true;
      Lock::release();
    });
  }
  delete previous;
  auto *runtime = new Runtime(settings, tuning);
  instance_.store(runtime, std::memory_order_release);
  return *runtime;
}

void Runtime::finishAtExit() {
  locked([] {
    Runtime *runtime = ifStarted();
    if (!runtime || std::exchange(runtime->finished_, true)) return;
    const FloatingPointGuard guard;
    runtime->gpuStart_->abandon();
    if (runtime->gpu_ && runtime->gpu_->isUsable()) {
      const Doing waiting(Activity::Waiting);
      runtime->merger_->flush();
      runtime->gpu_->finish();
    }
    // Launches that sim still holds count in the profile, as the GPU's do.
    if (!runtime->gpu_ && runtime->merger_ && runtime->settings_.profiling()) runtime->merger_->flush();
    if (runtime->settings_.profiling()) runtime->writeProfile();
    for (const std::string &item : runtime->settings_.serialLines.unused())
      warn("F90CUDA_SERIAL has '%s', but no region there was reached", item.c_str());
    if (runtime->verifier_) runtime->verifier_->finish();
  });
}

void Runtime::adopt(std::unique_ptr<Target> device) {
  device_ = std::move(device);
  merger_ = std::make_unique<LaunchMerger>(*device_, gpu_);
  Target &merged = *merger_;
  merger_->isTimed = settings_.profiling();
  if (settings_.profiling()) transferLog_ = std::make_unique<TransferLog>(merged);
  tracker_ = std::make_unique<Tracker>(transferLog_ ? *transferLog_ : merged, knownObjects());
  startTracking();
}

void Runtime::beginGpuStart() {
  // The driver's exit handlers will come before ours, but a thread's destructors come before them all.
  struct AtExit {
    ~AtExit() {
      locked([] { instance().gpuStart_->abandon(); });
    }
  };
  static thread_local const AtExit atExit;
  if (!settings_.simStandsForGpu) gpuStart_->begin();
  if (hasGpuDeviceFile()) startTracking();
}

bool Runtime::startGpu(std::string &problem) {
  if (settings_.mode == TargetMode::Auto && settings_.simStandsForGpu) {
    adopt(std::make_unique<SimTarget>(settings_.simMemory));
    return true;
  }
  const Doing starting(Activity::Starting);
  std::unique_ptr<GpuTarget> gpu = gpuStart_->finish(problem);
  gpuMissing_ = !gpu;
  if (!gpu) return false;
  gpu_ = gpu.get();
  placement_.machine = profileFor(tuning_, gpu->name(), gpu->properties());
  configureShapes(machine().shapes);
  adopt(std::move(gpu));
  std::atexit(finishAtExit); // again, to come before the handlers that the driver has just registered
  return true;
}

SiteState &Runtime::stateOf(Site &site) {
  if (!site.state) {
    site.state = &sites_.emplace_back(SiteState{{{site.file, site.line, site.endLine}}});
    site.state->turnedOff = settings_.serialLines.names(site.file, site.line, site.endLine);
  }
  return *site.state;
}

Transaction &Runtime::borrowTransaction() {
  if (idleTransactions_.empty()) return transactions_.emplace_back();
  Transaction *transaction = idleTransactions_.back();
  idleTransactions_.pop_back();
  return *transaction;
}

void Runtime::hostAccess(Span span, HostUse access) {
  if (!tracker_ || tracker_->empty()) return;
  tracker_->hostAccess(span, access);
  publish();
}

void Runtime::wait() {
  const Doing waiting(gpu_ ? Activity::Waiting : Activity::Simulating);
  if (merger_ && !finished_) merger_->wait();
  publish();
}

void Runtime::bringAllBack() {
  if (tracker_) tracker_->bringAllBack();
  wait();
}

void Runtime::publish() {
  const bool mirrored = tracker_ && !tracker_->empty();
  if (gpu_ && !mirrored && !finished_) releaseIdleMemory(*gpu_, *tracker_);
  setFlag<std::int32_t>(f90cuda2_resident, mirrored || (merger_ && merger_->busy()));
  setFlag<std::int64_t>(f90cuda2_least_work, mirrored ? INT64_MIN : leastWorkFor(settings_, placement_));
}

void reviewHostCalls() {
  const int count = threshold::hostCallBatch - std::exchange(hostCallsUntilReview, threshold::hostCallBatch);
  Runtime *runtime = Runtime::ifStarted();
  if (runtime && !Lock::held() && onControllingThread()) locked([&] { runtime->chargeHostCalls(count); });
}

} // namespace f90cuda::runtime
