// The course of an execution, from its admission to its end.
#include "entry/execution_state.h"
#include "entry/host_calls.h"
#include "f90cuda/abi/notices.h"
#include "memory/gpu_eviction.h"
#include "report/nvtx.h"
#include "support/arithmetic_obstacles.h"
#include "support/foreign_code.h"
#include "support/lock.h"
#include "support/this_process.h"

namespace f90cuda::inline v2 {

using namespace runtime;

/// Why the original code must run whatever the operands are, or null.
const char *Execution::State::obstacle(bool controlling) const {
  if (!controlling) return "it was reached on a thread of the program's own";
  if (runtime.settings().mode == TargetMode::Serial) return "the target is serial";
  if (runtime.finished()) return "the program is ending or has forked";
  if (const char *problem = arithmeticObstacle()) return problem;
  if (ForeignCode::replacesARoutine) return "a routine has been replaced";
  if (site->turnedOff) return "F90CUDA_SERIAL names it";
  if (runtime.verifier() && runtime.verifier()->waiting()) return "a region around it is being verified";
  return nullptr;
}

Execution::Execution(Site &site, Module &module) {
  static_assert(sizeof(State) <= sizeof storage_ && std::is_trivially_destructible_v<State>);
  State &self = *new (storage_) State{Runtime::instance(), module};
  const bool isSkipped = onControllingThread() && site.state && site.state->backOff.skip();
  if (isSkipped && !self.runtime.settings().profiling()) return;
  if (onInitialThread()) rescanLibraries();
  const bool controlling = onControllingThread();
  if (!controlling && !self.runtime.settings().profiling()) return;
  locked([&] {
    self.site = &self.runtime.stateOf(site);
    self.wasAsked = controlling && !isSkipped;
    const char *obstacle = isSkipped ? self.site->backOff.reason() : self.obstacle(controlling);
    self.reasons.decline(obstacle);
    self.possible = obstacle == nullptr;
    if (TransferLog *log = self.runtime.transferLog(); log && self.possible)
      log->beginRegion(self.site->record);
  });
}

bool Execution::possible() const { return state().possible; }

void Execution::decline(const char *reason) { state().reasons.decline(reason); }

void Execution::postpone() { state().isPostponed = true; }

Choice Execution::State::choose(Execution &execution) {
  if (const auto conflict = findConflict(transaction->footprints())) {
    for (const Footprint *footprint : *conflict) execution.addDetail(footprint->name);
    return {.reason = "an array that it writes overlaps another"};
  }
  if (runtime.settings().profiling()) recordForecast();
  return runtime.choose(*site, module, transaction->footprints(), work, transaction->copyable());
}

Place Execution::choose(Footprint *const *footprints, int count, const Work &work) {
  State &self = state();
  if (!self.possible) return Place::Original;
  locked([&] {
    Runtime &runtime = self.runtime;
    if (!self.transaction) self.transaction = &runtime.borrowTransaction();
    Transaction &transaction = *self.transaction;
    transaction.describe({footprints, static_cast<std::size_t>(count)});
    self.work = withFootprints(work, transaction.footprints());
    if (!std::exchange(self.site->reached, true))
      self.work = onFirstExecution(self.work, transaction.footprints());
    const Choice choice = self.choose(*this);
    place_ = choice.place;
    self.threads = choice.threads;
    self.reasons.setWhyGpuOrNot(choice.whyGpuOrNot);
    if (place_ == Place::Original) decline(choice.reason);
    self.usesDeviceMemory = onDevice() || choice.usesDeviceMemory;
    if (self.usesDeviceMemory)
      transaction.placeOnDevice(*runtime.device(), *runtime.tracker());
    else
      transaction.placeOnHost(runtime.cpu(), runtime.cpuPool(), runtime.tracker());
  });
  return place_;
}

bool Execution::State::prepareData(Place place) {
  const bool verifies = runtime.verifier() != nullptr;
  if (!transaction->prepare(work.mayAbandon || verifies)) return false;
  // Once a kernel has run there is no way back, so the room to load the others is made first.
  if (place == Place::Gpu && isFirstGpuRun() && !makeRoomForKernels(*runtime.gpu(), *runtime.tracker()))
    return false;
  return !verifies || checkpointForVerifier();
}

void Execution::State::beginOnDevice(Place place, std::uint64_t uploadedBytes) {
  site->record.bytesToDevice += uploadedBytes;
  if (place == Place::Gpu) runtime.gpu()->queue().beginRegion(site->record);
  // Foreign would promise that nothing is resident.
  if (static_cast<Caller>(f90cuda2_caller) == Caller::Foreign)
    f90cuda2_caller = static_cast<std::int32_t>(Caller::Aware);
}

bool Execution::prepare() {
  State &self = state();
  if (place_ == Place::Original) return false;
  self.activityBefore = Stopwatch::switchTo(place_ == Place::Cpu   ? Activity::Threads
                                            : place_ == Place::Gpu ? Activity::Launching
                                                                   : Activity::Simulating);
  return locked([&] {
    Runtime &runtime = self.runtime;
    RegionRecord &record = self.site->record;
    if (place_ == Place::Gpu) self.boundContext |= runtime.gpu()->queue().bind();
    if (self.usesDeviceMemory && !(onDevice() && self.work.mayBeHeld)) runtime.device()->flush();
    const std::uint64_t uploaded = self.usesDeviceMemory ? runtime.tracker()->toDevice.bytes : 0;
    if (TransferLog *log = runtime.transferLog()) log->beginRegion(record, self.transaction->footprints());
    self.prepared = self.prepareData(place_);
    if (self.prepared) {
      if (self.usesDeviceMemory) self.beginOnDevice(place_, runtime.tracker()->toDevice.bytes - uploaded);
      nvtx::beginRange(record);
      if (runtime.settings().profiling()) self.beginProfiling(place_);
    } else {
      decline("the device has too little memory");
      if (runtime.settings().mode == TargetMode::Auto) self.site->backOff.failed();
    }
    runtime.publish();
    return self.prepared;
  });
}

void Execution::commit() {
  State &self = state();
  if (!self.prepared || self.committed) return;
  locked([&] {
    self.stopTimer(place_);
    if (self.timedLoops.hasResult())
      self.site->teamTrial.ran(self.timedLoops.result(originalSeconds(self.runtime.machine(), self.work)));
    self.transaction->commit(self.site->history.hostFetches);
    self.countRun(place_);
    self.runtime.publish();
  });
}

void Execution::State::endTransaction(Place place) {
  if (prepared && !committed) {
    site->backOff.failed();
    reasons.decline("it was abandoned");
  }
  transaction->end();
  runtime.giveBack(*transaction);
  if (place == Place::Gpu) runtime.gpu()->queue().endRegion();
  runtime.publish();
}

Execution::~Execution() {
  State &self = state();
  originalIsThreaded = false;
  if (!self.site) return;
  locked([&] {
    self.stopTimer(place_);
    if (self.transaction) self.endTransaction(place_);
    if (self.wasAsked && !self.committed) self.runtime.chargeLauncher(*self.site, self.work);
    if (self.boundContext) self.runtime.gpu()->queue().unbind();
    if (self.prepared) nvtx::endRange();
    if (self.runtime.settings().profiling()) self.recordOutcome(place_);
  });
  if (place_ != Place::Original) Stopwatch::switchTo(self.activityBefore);
}

} // namespace f90cuda::inline v2
