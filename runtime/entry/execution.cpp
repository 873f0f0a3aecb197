// The calls that a region's launcher makes.
#include "f90cuda/abi/execution.h"

#include "entry/runtime.h"
#include "f90cuda/abi/notices.h"
#include "memory/gpu_eviction.h"
#include "report/nvtx.h"
#include "support/environment.h"
#include "support/foreign_code.h"
#include "support/lock.h"
#include "support/process.h"
#include "targets/gpu.h"
#include "targets/threads.h"

#include <chrono>

namespace f90cuda::inline v2 {

using namespace runtime;

constexpr const char *noReason = "the launcher gave no reason";

struct Execution::State {
  Runtime &runtime;
  Module &module;
  SiteState *site = nullptr;          ///< Null on another thread, unless there is a profile to count it in.
  Transaction *transaction = nullptr; ///< From choose() on.
  Work work;
  const char *reason = nullptr; ///< Why the original code runs.
  const char *whyGpuOrNot = nullptr;
  int threads = 1;
  bool possible = false;
  bool prepared = false;
  bool committed = false;
  bool timing = false;
  bool boundContext = false;
  bool wasAsked = false; ///< On the controlling thread, and not skipped.
  bool isTimedForTrial = true;
  TeamTimes teamTimes;
  std::chrono::steady_clock::time_point start;
  cuda::Event gpuStart = nullptr;

  const char *obstacle(bool controlling) {
    if (!controlling) return "it was reached on a thread of the program's own";
    if (runtime.settings().mode == Mode::Serial) return "the target is serial";
    if (runtime.finished()) return "the program is ending or has forked";
    if (const char *problem = environmentObstacle()) return problem;
    if (ForeignCode::replacesARoutine) return "a routine has been replaced";
    if (site->turnedOff) return "F90CUDA_SERIAL names it";
    if (runtime.verifier() && runtime.verifier()->waiting()) return "a region around it is being verified";
    return nullptr;
  }

  /// Under F90CUDA_VERIFY, every execution is undone.
  bool prepareData(Place place) {
    Verifier *verifier = runtime.verifier();
    if (!transaction->prepare(work.mayAbandon || verifier)) return false;
    // Once a kernel has run there is no way back, so the room to load the others is made first.
    if (place == Place::Gpu && site->record.runs[static_cast<int>(place)] == 0 &&
        !makeRoomForKernels(*runtime.gpu(), *runtime.tracker()))
      return false;
    if (!verifier || transaction->checkpoint()) return true;
    verifier->countUnverified();
    if (!reason) reason = "what it writes could not be saved";
    return false;
  }

  /// What the table says of this execution.
  std::string explanation(Place chosen) const {
    if (!committed) {
      const std::string text = reason ? reason : noReason;
      return chosen == Place::Original && whyGpuOrNot ? text + " from threads; " + whyGpuOrNot : text;
    }
    const char *why = whyGpuOrNot ? whyGpuOrNot : "F90CUDA_TARGET says so";
    if (chosen != Place::Cpu) return why;
    return std::to_string(threads) + (threads == 1 ? " thread; " : " threads; ") + why;
  }

  /// Until the execution ends, copies are put down to it.
  void claimCopies(Footprints footprints = {}) const {
    TransferLog *log = runtime.transferLog();
    if (!log) return;
    log->region = &site->record;
    for (const Footprint *footprint : footprints)
      if (needsMirror(*footprint)) log->name(hullOf(*footprint), footprint->name);
  }

  void countOwnCopy(Direction direction, std::size_t bytes) const {
    Tracker &tracker = *runtime.tracker();
    (direction == Direction::ToHost ? tracker.toHost : tracker.toDevice).addCopy(bytes);
    if (TransferLog *log = runtime.transferLog()) log->add("(temporaries)", direction, bytes);
  }

  void startTiming(Place place) {
    timing = true;
    if (place == Place::Gpu)
      gpuStart = runtime.gpu()->timer().mark();
    else
      start = std::chrono::steady_clock::now();
  }

  /// Loading a kernel and allocating its memory happen once, and are no part of its time.
  template <class Step> auto settingUp(const Step &step) {
    if (!gpuStart || !timing || site->record.runs[static_cast<int>(Place::Gpu)] > 0) return step();
    GpuTimer &timer = runtime.gpu()->timer();
    timer.stop(gpuStart, site->record.seconds);
    const auto result = step();
    gpuStart = timer.mark();
    return result;
  }

  void stopTiming(Place place) {
    if (!std::exchange(timing, false)) return;
    RegionRecord &record = site->record;
    record.bytes += work.bytes;
    if (place == Place::Gpu) {
      runtime.gpu()->timer().stop(gpuStart, record.seconds);
      record.predictedSeconds += gpuSeconds(runtime.machine(), work);
      return;
    }
    record.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (place == Place::Cpu) record.predictedSeconds += cpuSeconds(runtime.machine(), work, threads);
  }
};

Execution::State &Execution::state() { return *std::launder(reinterpret_cast<State *>(storage_)); }

const Execution::State &Execution::state() const {
  return *std::launder(reinterpret_cast<const State *>(storage_));
}

Execution::Execution(Site &site, Module &module) {
  static_assert(sizeof(State) <= sizeof storage_ && std::is_trivially_destructible_v<State>);
  State &self = *new (storage_) State{Runtime::instance(), module};
  const bool isSkipped = onControllingThread() && site.state && site.state->backOff.skip();
  if (isSkipped && !self.runtime.settings().profiling()) return;
  if (onInitialThread()) noticeNewLibraries();
  const bool controlling = onControllingThread();
  if (!controlling && !self.runtime.settings().profiling()) return;
  locked([&] {
    self.site = &self.runtime.stateOf(site);
    self.wasAsked = controlling && !isSkipped;
    self.reason = isSkipped ? self.site->backOff.reason() : self.obstacle(controlling);
    self.possible = self.reason == nullptr;
    if (self.possible) self.claimCopies();
  });
}

Execution::~Execution() {
  State &self = state();
  if (!self.site) return;
  locked([&] {
    self.stopTiming(place_);
    if (Transaction *transaction = self.transaction) {
      if (self.prepared && !self.committed) {
        self.site->backOff.failed();
        decline("it was abandoned");
      }
      transaction->end();
      self.runtime.giveBack(*transaction);
      if (place_ == Place::Gpu) self.runtime.gpu()->queue().endRegion();
      self.runtime.publish();
    }
    if (self.wasAsked && !self.committed) self.runtime.chargeLauncher(*self.site, self.work);
    if (self.boundContext) self.runtime.gpu()->queue().unbind();
    if (self.prepared) nvtx::endRange();
    if (!self.runtime.settings().profiling()) return;
    if (TransferLog *log = self.runtime.transferLog(); log && self.possible) log->region = nullptr;
    RegionRecord &record = self.site->record;
    if (!self.committed) record.countOriginalRun(self.reason ? self.reason : noReason);
    if (self.runtime.settings().profileTable)
      ++record.explanations[{self.committed ? place_ : Place::Original, self.explanation(place_)}];
  });
}

bool Execution::possible() const { return state().possible; }

void Execution::fetch(const void *address, std::size_t bytes) {
  if (std::atomic_ref(f90cuda2_resident).load(std::memory_order_relaxed) != 0)
    locked([&] { state().runtime.hostAccess(spanAt(address, bytes), Access::Read); });
}

void Execution::decline(const char *reason) {
  if (!state().reason) state().reason = reason;
}

Place Execution::choose(Footprint *const *footprints, int count, const Work &work) {
  State &self = state();
  if (!self.possible) return Place::Original;
  return place_ = locked([&] {
           Runtime &runtime = self.runtime;
           if (!self.transaction) self.transaction = &runtime.borrowTransaction();
           Transaction &transaction = *self.transaction;
           transaction.describe({footprints, static_cast<std::size_t>(count)});
           self.work = withFootprints(work, transaction.footprints());
           if (!std::exchange(self.site->reached, true))
             self.work.untouchedBytes = std::min(self.work.bytes, untouchedBytes(transaction.footprints()));
           const Choice choice = conflict(transaction.footprints())
                                     ? Choice{.reason = "an array that it writes overlaps another"}
                                     : runtime.choose(*self.site, self.module, transaction.footprints(),
                                                      self.work, transaction.copyable());
           self.threads = choice.threads;
           self.whyGpuOrNot = choice.whyGpuOrNot;
           if (choice.place == Place::Original) decline(choice.reason);
           if (choice.place >= Place::Gpu)
             transaction.placeOnDevice(*runtime.device(), *runtime.tracker());
           else
             transaction.placeOnHost(runtime.cpu(), runtime.cpuPool(), runtime.tracker());
           return choice.place;
         });
}

bool Execution::prepare() {
  State &self = state();
  if (place_ == Place::Original) return false;
  return locked([&] {
    Runtime &runtime = self.runtime;
    if (place_ == Place::Gpu) self.boundContext |= runtime.gpu()->queue().bind();
    if (onDevice() && !self.work.mayBeHeld) runtime.device()->flush();
    const std::uint64_t uploaded = onDevice() ? runtime.tracker()->toDevice.bytes : 0;
    self.claimCopies(self.transaction->footprints());
    self.prepared = self.prepareData(place_);
    if (!self.prepared) {
      decline("the device has too little memory");
      if (runtime.settings().mode == Mode::Auto) self.site->backOff.failed();
    } else if (onDevice()) {
      self.site->record.bytesToDevice += runtime.tracker()->toDevice.bytes - uploaded;
      if (place_ == Place::Gpu) runtime.gpu()->queue().beginRegion(self.site->record);
      // Foreign would promise that nothing is resident.
      if (static_cast<Caller>(f90cuda2_caller) == Caller::Foreign)
        f90cuda2_caller = static_cast<std::int32_t>(Caller::Aware);
    }
    if (self.prepared) nvtx::beginRange(self.site->record);
    if (self.prepared && runtime.settings().profiling()) self.startTiming(place_);
    runtime.publish();
    return self.prepared;
  });
}

void *Execution::scratch(std::size_t bytes) {
  return locked([&] { return state().settingUp([&] { return state().transaction->scratch(bytes); }); });
}

void Execution::read(void *to, const void *from, std::size_t bytes) {
  if (bytes == 0) return;
  locked([&] {
    state().transaction->target().download(to, from, bytes);
    if (onDevice()) state().countOwnCopy(Direction::ToHost, bytes);
  });
}

void Execution::write(void *to, const void *from, std::size_t bytes) {
  if (bytes == 0) return;
  locked([&] {
    state().transaction->target().upload(to, from, bytes);
    if (onDevice()) state().countOwnCopy(Direction::ToDevice, bytes);
  });
}

void Execution::zero(void *to, std::size_t bytes) {
  if (bytes != 0) locked([&] { state().transaction->target().zero(to, bytes); });
}

void *Execution::replacePersistent(void *old, std::size_t oldBytes, std::size_t bytes) {
  return locked([&] {
    Target &device = *state().runtime.device();
    if (old) device.release(old, oldBytes);
    return device.allocate(bytes);
  });
}

bool Execution::adopt(Span span, const void *scratch) {
  return locked([&] { return state().transaction->adopt(span, scratch); });
}

bool Execution::checkpoint() {
  const bool saved = locked([&] { return verifying() || state().transaction->checkpoint(); });
  if (!saved) decline("what it writes could not be saved");
  return saved;
}

void Execution::commit() {
  State &self = state();
  if (!self.prepared || self.committed) return;
  locked([&] {
    self.committed = true;
    self.stopTiming(place_);
    if (self.isTimedForTrial && self.teamTimes.elapsed.count() > 0)
      self.site->teamTrial.ran({self.teamTimes.elapsed.count(), self.teamTimes.busy.count(),
                                originalSeconds(self.runtime.machine(), self.work)});
    self.transaction->commit(self.site->ledger.pulledBack);
    self.site->backOff.succeeded();
    ++self.site->record.runs[static_cast<int>(place_)];
    self.runtime.publish();
  });
}

bool Execution::verifying() const { return state().runtime.verifier() != nullptr; }

void Execution::setAside(const Compared *operands, int count) {
  State &self = state();
  locked([&] {
    self.stopTiming(place_);
    self.runtime.verifier()->keep(*this, self.site->record, self.work.operations,
                                  {operands, static_cast<std::size_t>(count)});
    // It counts as a run, but the checkpoint is put back.
    self.committed = true;
    self.site->backOff.succeeded();
    ++self.site->record.runs[static_cast<int>(place_)];
  });
}

std::uint64_t Execution::version(const Footprint &footprint) {
  return onDevice() ? locked([&] { return state().runtime.tracker()->version(footprint.reads); }) : 0;
}

bool Execution::canRun(Module &module) {
  if (place_ != Place::Gpu || module.handle) return true;
  if (!module.image) return false;
  return locked([&] {
    Runtime &runtime = state().runtime;
    std::string problem;
    const GpuTarget::Loading loading = loadWithEviction(*runtime.gpu(), *runtime.tracker(), module, problem);
    if (loading == GpuTarget::Loading::Impossible) module.image = nullptr; // Not worth another try.
    return loading == GpuTarget::Loading::Done;
  });
}

bool Execution::hold(Kernel &kernel, const MapBody &body, const Grid &grid) {
  State &self = state();
  return locked([&] {
    LaunchMerger &merger = *self.runtime.device();
    // Events time a region only if its launch comes between them.
    const bool mayHold = !self.gpuStart && self.runtime.settings().mergesLaunches;
    // Nothing can be evicted while the held launches start, so their kernels are loaded now.
    if (mayHold && place_ == Place::Gpu)
      for (Kernel *each : {&kernel, kernel.merged})
        if (!each->handle) residentBlocks(*each, threadsPerBlock);
    const bool isHeld = mayHold && merger.hold(kernel, body, grid, self.transaction->footprints());
    if (!isHeld) merger.flush();
    return isHeld;
  });
}

int Execution::threads() const { return state().threads; }

void Execution::parallel(const Box &box, Task task, void *context) {
  State &self = state();
  if (self.runtime.settings().mode != Mode::Auto || threads() == 1 ||
      originalSeconds(self.runtime.machine(), self.work) >= threshold::briefLoop)
    return runInParallel(box, threads(), task, context);
  if (!self.site->teamTrial.usesTeam()) {
    const auto start = std::chrono::steady_clock::now();
    runAlone(box, threads(), task, context);
    self.teamTimes.elapsed += std::chrono::steady_clock::now() - start;
  } else if (const std::optional<TeamTimes> times = runUnlessCrowded(box, threads(), task, context)) {
    self.teamTimes.elapsed += times->elapsed;
    self.teamTimes.busy += times->busy;
  } else {
    self.isTimedForTrial = false;
  }
}

void Execution::launch(Kernel &kernel, const LaunchShape &shape, void **arguments) {
  // Asking about a kernel loads it.
  if (!kernel.handle)
    residentBlocks(kernel, shape.block[0] * shape.block[1] * shape.block[2], shape.sharedBytes);
  locked([&] {
    Runtime &runtime = state().runtime;
    retryWithEviction(*runtime.gpu(), *runtime.tracker(),
                      [&] { return runtime.gpu()->tryLaunch(kernel, shape, arguments); });
  });
}

int Execution::residentBlocks(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes) {
  return locked([&] {
    return state().settingUp([&] {
      Runtime &runtime = state().runtime;
      retryWithEviction(*runtime.gpu(), *runtime.tracker(),
                        [&] { return runtime.gpu()->load(kernel, blockThreads, sharedBytes); });
      return GpuTarget::residentBlocks(kernel);
    });
  });
}

int Execution::sharedBytesOfMultiprocessor() const { return state().runtime.gpu()->properties().sharedBytes; }

const Workspace &Execution::workspace() {
  return *state().settingUp([&] { return &state().runtime.gpu()->workspace(); });
}

void Execution::wait() {
  if (place_ != Place::Gpu) return;
  locked([&] {
    state().site->ledger.awaitsGpu = true;
    state().runtime.wait();
  });
}

} // namespace f90cuda::inline v2
