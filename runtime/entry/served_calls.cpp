// The calls of BLAS, LAPACK and FFTW that come through thunks. Each behaves as an aware procedure that has
// one region, whose original code is the user's library.
#include "entry/host_calls.h"
#include "entry/host_spans.h"
#include "entry/runtime.h"
#include "entry/units.h"
#include "numerics/fftw_routines.h"
#include "numerics/matrix_routines.h"
#include "support/floating_point_guard.h"
#include "support/lock.h"
#include "support/this_process.h"

#include <map>

namespace f90cuda::runtime {
namespace {

using namespace numerics;

/// What a call that is too small for a device costs, on its way through the runtime.
constexpr double smallCallSeconds = 150e-9;

/// Shared by the thunks of one routine.
struct RoutineState {
  std::unique_ptr<ServedRoutine> routine;
  std::string name;
  Site site{};
  std::atomic<int> wastedCalls = 0; ///< Small ones, less those that large ones have paid for.
};

RoutineState *stateOf(const Thunk &thunk) {
  static auto *const all = new std::map<std::pair<void (*)(), std::string>, RoutineState>;
  const auto [entry, isNew] = all->try_emplace({thunk.routine, thunk.symbol});
  RoutineState &state = entry->second;
  if (isNew) {
    state.routine = matrixRoutine(thunk);
    if (!state.routine) state.routine = fftwRoutine(thunk);
    state.name = thunk.symbol;
    if (state.name.ends_with('_')) state.name.pop_back();
    state.site.file = state.name.c_str();
  }
  return state.routine ? &state : nullptr;
}

/// The cost model knows only loops. This is a loop that would take as long on each side.
Work workOf(const Estimate &estimate, const MachineProfile &machine) {
  const double rate = estimate.usesDoubles ? machine.gpu.operations : machine.gpu.singleOperations;
  const double onGpu = std::max(estimate.operations / rate, estimate.gpuBytes / machine.gpu.bytes);
  const double threads = estimate.host.threads;
  const double bytes = estimate.bytes;
  const double byteRate = bytes < threads * threshold::coreCacheBytes
                              ? threshold::bestCaseSpeedUp * threads * machine.cpu.coreBytes
                              : std::min(threads * machine.cpu.coreBytes, machine.cpu.memoryBytes);
  const double onHost =
      std::max(estimate.operations / (threads * estimate.host.operations), bytes / byteRate);
  return {.operations = onHost * machine.cpu.originalOperations,
          .parallelism = machine.gpu.bytes / machine.gpu.threadBytes,
          .launches = estimate.launches,
          .privateBytes = onGpu * machine.gpu.bytes};
}

class Dispatcher final : public Server {
public:
  explicit Dispatcher(Thunk &thunk) : thunk_(thunk), state_(*static_cast<RoutineState *>(thunk.state)) {}

  bool standsAside() override {
    if (anyResident() || onControllingThread()) return false;
    account(std::nullopt);
    return true;
  }

  bool offload(Job &job) override {
    // Under Library, the caller has passed a copy or is itself a library, and would see nothing on a device.
    const bool mayLeaveHost =
        onControllingThread() && static_cast<Caller>(f90cuda2_caller) != Caller::Library;
    const std::optional<Work> work = mayLeaveHost && job.suitsDevice ? workIfWorthAsking(job) : std::nullopt;
    account(work);
    if (work && runAsRegion(job, *work)) return true;
    for (const Footprint &array : job.footprints()) noticeOnHost(hullOf(array), !array.writes.empty());
    return false;
  }

  /// The library may call the program's procedures, such as an XERBLA or a DGEMM of its own.
  void inLibrary(const std::function<void()> &call) override {
    const std::int32_t caller = f90cuda2_caller;
    const bool isAware = static_cast<Caller>(caller) != Caller::Foreign && onControllingThread();
    if (isAware) f90cuda2_caller = static_cast<std::int32_t>(Caller::Library);
    call();
    if (isAware && static_cast<Caller>(f90cuda2_caller) == Caller::Library) f90cuda2_caller = caller;
  }

private:
  static std::optional<Work> workIfWorthAsking(const Job &job) {
    Runtime &runtime = Runtime::instance();
    // Verification has no second version to compare it with.
    if (runtime.verifier()) return std::nullopt;
    const FloatingPointGuard guard;
    Work work = workOf(job.estimate(), runtime.machine());
    work.mayAbandon = job.solves;
    if (work.operations < static_cast<double>(f90cuda2_least_work)) return std::nullopt;
    const bool isSmall = runtime.settings().mode == TargetMode::Auto && anyResident() &&
                         work.operations < static_cast<double>(leastWork(runtime.machine()));
    const auto isMirrored = [&](const Footprint &array) { return runtime.tracker()->mirrors(hullOf(array)); };
    const auto followsItsData = [&] { return std::ranges::any_of(job.footprints(), isMirrored); };
    return !isSmall || locked(followsItsData) ? std::optional(work) : std::nullopt;
  }

  /// A program that makes many small calls gets them straight to its library, until a device is in use.
  void account(const std::optional<Work> &work) {
    constexpr int mostWasted = static_cast<int>(threshold::toleratedWaste / smallCallSeconds);
    if (!std::atomic_ref(thunk_.isWatched).load(std::memory_order_relaxed)) return;
    int wasted = state_.wastedCalls.load(std::memory_order_relaxed) + 1;
    if (work) {
      const FloatingPointGuard guard;
      const double paid = threshold::allowance * leastOriginalSeconds(Runtime::instance().machine(), *work);
      wasted = static_cast<int>(std::max(0.0, wasted - paid / smallCallSeconds));
    }
    state_.wastedCalls.store(wasted, std::memory_order_relaxed);
    if (wasted > mostWasted) std::atomic_ref(thunk_.isWatched).store(false, std::memory_order_relaxed);
  }

  bool runAsRegion(Job &job, const Work &work) {
    std::int64_t token = 0;
    const bool hasRun = execute(job, work, token);
    f90cuda2_leave(token);
    return hasRun;
  }

  bool execute(Job &job, const Work &work, std::int64_t &token) {
    static Module withoutGpuCode{nullptr};
    Execution execution(state_.site, thunk_.mayUseGpu ? numericsModule : withoutGpuCode);
    if (!execution.possible()) return false;
    const Settings &settings = Runtime::instance().settings();
    const bool isSimulated = settings.mode == TargetMode::Sim || settings.simStandsForGpu;
    if (!isSimulated && job.lacksLibrary()) {
      execution.decline("its CUDA library cannot be loaded");
      return false;
    }
    RegionHistory &history = state_.site.state->history;
    history.isLibraryCall = true;
    history.setUp = isSimulated ? 0 : job.setUpSeconds();
    std::array<Footprint *, Job::mostArrays> footprints{};
    std::ranges::transform(job.footprints(), footprints.begin(), [](Footprint &array) { return &array; });
    if (execution.choose(footprints.data(), job.arrayCount, work) == Place::Cpu)
      execution.decline("the library chooses its own threads");
    if (!execution.onDevice()) return false;
    if (static_cast<Caller>(f90cuda2_caller) != Caller::Aware) {
      f90cuda2_enter();
      token = f90cuda2_token;
    }
    if (!execution.prepare() || !runWithinRange(job, execution)) return false;
    execution.commit();
    return true;
  }

  bool runWithinRange(Job &job, Execution &execution) {
    const auto staysInRange = [&] {
      if (job.staysInRange(execution)) return true;
      execution.decline("its numbers are near overflow, or not finite");
      return false;
    };
    if (!job.solves) return staysInRange() && run(job, execution);
    if (execution.checkpoint()) return run(job, execution) && staysInRange();
    execution.decline("there is no memory for a checkpoint");
    return false;
  }

  bool run(Job &job, Execution &execution) {
    if (execution.place() == Place::Gpu) {
      const FloatingPointGuard guard;
      return job.runOnGpu(execution);
    }
    execution.countSimulatedLaunch();
    inLibrary([&] { job.runOnSim(); });
    return true;
  }

  Thunk &thunk_;
  RoutineState &state_;
};

} // namespace
} // namespace f90cuda::runtime

using namespace f90cuda;
using namespace f90cuda::runtime;

void f90cuda2_add_thunks(const int *markers, Thunk *first, Thunk *last) {
  locked([&] {
    for (Thunk &thunk : std::span(first, last))
      if (RoutineState *state = stateOf(thunk); state && markAsServed(markers, thunk.symbol))
        thunk.state = state;
      else
        thunk.isWatched = false;
  });
}

// A routine with fewer arguments leaves some of its caller's frame among the words, which do no harm.
[[gnu::no_sanitize_address]] void f90cuda2_serve(Thunk *thunk, const std::uintptr_t *registers,
                                                 const std::uintptr_t *stack, ReturnRegisters *result) {
  constexpr std::size_t inRegisters = 6;
  Words words;
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = i < inRegisters ? registers[i] : stack[i - inRegisters];
  if (f90cuda2_tracking != 0) countHostCall(static_cast<int>(smallCallSeconds / threshold::hostCall));
  Dispatcher dispatcher(*thunk);
  *result = static_cast<RoutineState *>(thunk->state)->routine->call(words, dispatcher);
}
