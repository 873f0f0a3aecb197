#include "numerics/fftw_routines.h"

#include "kernels/cuda_library.h"
#include "memory/heap_blocks.h"
#include "memory/object_table.h"
#include "numerics/cufft.h"
#include "numerics/fftw_planners.h"
#include "numerics/host_library.h"
#include "support/floating_point_guard.h"
#include "support/lock.h"

#include <map>

namespace f90cuda::runtime::numerics {
namespace {

struct KnownPlan : FftwPlan {
  Estimate estimate;
  std::vector<Pass> passes; ///< For its own arrays.
};

/// Code that has no thunks may destroy a plan, and make another at the same address. So each is registered as
/// a heap block, whose end the runtime sees whoever frees it.
class KnownPlans {
public:
  static void add(Address handle, KnownPlan plan) {
    locked([&] {
      // A dead block at that address would otherwise seem to be alive again.
      knownObjects().remove({handle, handle + 1});
      if (HeapBlocks::seesAllFrees && HeapBlocks::add(handle, true))
        all()[handle] = std::make_shared<KnownPlan>(std::move(plan));
    });
  }
  static void remove(Address handle) {
    locked([&] {
      if (all().erase(handle) != 0) HeapBlocks::remove(handle);
    });
  }
  static std::shared_ptr<const KnownPlan> find(Address handle) {
    return locked([&] {
      const auto found = all().find(handle);
      return found != all().end() && HeapBlocks::contains(handle) ? found->second : nullptr;
    });
  }

private:
  static std::map<Address, std::shared_ptr<const KnownPlan>> &all() {
    static auto *const plans = new std::map<Address, std::shared_ptr<const KnownPlan>>;
    return *plans;
  }
};

KnownPlan withEstimate(const FftwPlan &plan) {
  const FloatingPointGuard guard;
  const Transform &transform = plan.transform;
  std::vector<Pass> passes = passesOf(transform, plan.in, plan.out);
  Estimate estimate{
      .launches = 1 + Estimate::waiting, .usesDoubles = transform.isDouble, .host = HostLibrary::fftwSpeed()};
  if (!transform.isDouble) estimate.host.operations *= 2;
  double reals = 0;
  for (const Side side : {Side::In, Side::Out})
    reals += static_cast<double>(transform.elements(side)) * transform.width(side) / 2;
  estimate.bytes = 2 * reals * static_cast<double>(transform.realBytes());
  estimate.gpuBytes = estimate.bytes / 2;
  // FFTW's own measure: 5 N log2 N for N complex numbers. Its real-to-real kinds use no SIMD.
  for (const Axis &axis : transform.axes) estimate.operations += 2.5 * reals * std::log2(axis.count);
  if (transform.domain == Domain::RealToReal) estimate.host.operations /= 2;
  for (const auto &[before, dense, after] : passes) {
    const int kernels = (before ? 1 : 0) + dense.rank + 1 + (after ? 1 : 0);
    estimate.launches += kernels;
    estimate.gpuBytes += kernels * static_cast<double>(dense.bytes(Side::In) + dense.bytes(Side::Out));
  }
  return {plan, estimate, std::move(passes)};
}

class TransformCall final : public Job {
public:
  TransformCall(const KnownPlan &plan, Address handle, void *in, void *out, void (*routine)())
      : plan_(plan), handle_(handle), in_(in), out_(out), routine_(routine) {
    const Transform &transform = plan.transform;
    const Span input = transform.spanOf(Side::In, in);
    const Span output = transform.spanOf(Side::Out, out);
    suitsDevice = !plan.passes.empty() && (in == out) == (plan.in == plan.out);
    if (in == out) {
      addArray("transformed", hull(input, output), true, true);
      return;
    }
    const auto outputBytes =
        transform.elements(Side::Out) * transform.width(Side::Out) * transform.realBytes();
    addArray("input", input, true, plan.mayDestroyInput);
    addArray("output", output, outputBytes != sizeOf(output), true);
  }

  Estimate estimate() const override { return plan_.estimate; }
  bool lacksLibrary() const override { return cufft.isMissing(); }
  double setUpSeconds() const override { return secondsToPlan(passes()); }

  bool staysInRange(Execution &execution) const override {
    const Transform &transform = plan_.transform;
    const Elements input = transform.inputAt(shifted(Side::In));
    int exponent =
        (transform.isDouble ? exponentsAbove<double> : exponentsAbove<float>)(execution, input, {})[0];
    for (const Axis &axis : transform.axes) exponent += exponentAbove(2 * axis.count);
    return exponent < (transform.isDouble ? negligibleExponent<double> : negligibleExponent<float>);
  }

  bool runOnGpu(Execution &execution) override {
    return runWithCufft(execution, passes(), plan_.transform.isForward, shifted(Side::In),
                        shifted(Side::Out));
  }

  void runOnSim() override {
    constexpr const char *names[] = {"dft", "dft_r2c", "dft_c2r", "r2r"};
    const Transform &transform = plan_.transform;
    const std::string name = std::string(transform.isDouble ? "fftw_execute_" : "fftwf_execute_") +
                             names[static_cast<int>(transform.domain)];
    callWith<void>(HostLibrary(routine_).find(name.c_str()),
                   {handle_, addressOf(shifted(Side::In)), addressOf(shifted(Side::Out))});
  }

private:
  /// They depend on the arrays' alignment, which is the same on the device.
  const std::vector<Pass> &passes() const {
    constexpr Address alignment = 16;
    const Address differences =
        (addressOf(in_) ^ addressOf(plan_.in)) | (addressOf(out_) ^ addressOf(plan_.out));
    if (differences % alignment == 0) return plan_.passes;
    const FloatingPointGuard guard;
    if (ownPasses_.empty()) ownPasses_ = passesOf(plan_.transform, in_, out_);
    return ownPasses_;
  }
  void *shifted(Side side) const {
    return side == Side::In ? pointerTo(addressOf(in_) + arrays[0].shift)
                            : pointerTo(addressOf(out_) + arrays[arrayCount - 1].shift);
  }

  const KnownPlan &plan_;
  Address handle_;
  void *in_;
  void *out_;
  void (*routine_)();
  mutable std::vector<Pass> ownPasses_;
};

class FftwRoutine final : public ServedRoutine {
public:
  enum class Task : std::uint8_t { Plan, Execute, ExecuteOnOthers, Destroy };

  FftwRoutine(void (*address)(), bool isLegacy, Task task, PlannerForm form = {})
      : address_(address), isLegacy_(isLegacy), task_(task), form_(form) {}

  ReturnRegisters call(const Words &words, Server &server) override {
    // Old programs keep a plan in an array of two integers, for which the caller gives no notice.
    if (isLegacy_) noticeOnHost(spanAt(pointerTo(words[0]), sizeof(Address)), task_ == Task::Plan);
    if (task_ == Task::Plan) return plan(words, server);
    const Address handle = handleAt(words[0]);
    if (task_ == Task::Destroy)
      KnownPlans::remove(handle);
    else if (!server.standsAside() && offload(handle, words, server))
      return {};
    server.inLibrary([&] { callWith<void>(address_, words); });
    return {};
  }

private:
  Address handleAt(std::uintptr_t word) const { return isLegacy_ ? *argumentAt<Address>(word) : word; }

  ReturnRegisters plan(const Words &words, Server &server) const {
    const std::optional<FftwPlan> plan = readPlan(form_, words);
    if (!plan) f90cuda2_write_all();
    if (plan && plan->triesArrays)
      for (const Span span :
           {plan->transform.spanOf(Side::In, plan->in), plan->transform.spanOf(Side::Out, plan->out)})
        noticeOnHost(span, true);
    ReturnRegisters result{};
    server.inLibrary([&] { result.word = callWith<std::uintptr_t>(address_, words); });
    const Address handle = isLegacy_ ? handleAt(words[0]) : result.word;
    KnownPlans::remove(handle);
    if (plan && handle != 0) KnownPlans::add(handle, withEstimate(*plan));
    return result;
  }

  bool offload(Address handle, const Words &words, Server &server) const {
    const std::shared_ptr<const KnownPlan> plan = KnownPlans::find(handle);
    if (!plan) {
      f90cuda2_write_all();
      return false;
    }
    const bool hasArrays = task_ == Task::ExecuteOnOthers;
    TransformCall job(*plan, handle, hasArrays ? pointerTo(words[1]) : plan->in,
                      hasArrays ? pointerTo(words[2]) : plan->out, address_);
    return server.offload(job);
  }

  void (*address_)();
  bool isLegacy_;
  Task task_;
  PlannerForm form_;
};

} // namespace

std::unique_ptr<ServedRoutine> fftwRoutine(const Thunk &thunk) {
  using Task = FftwRoutine::Task;
  const std::optional<FftwName> name = fftwNameOf(thunk.symbol);
  if (!name) return nullptr;
  const auto make = [&](Task task, PlannerForm form = {}) {
    return std::make_unique<FftwRoutine>(thunk.routine, name->isLegacy, task, form);
  };
  if (const std::optional<PlannerForm> form = plannerFormOf(*name)) return make(Task::Plan, *form);
  if (name->rest == "destroy_plan") return make(Task::Destroy);
  if (name->rest == "execute") return make(Task::Execute);
  for (const char *routine : {"execute_dft", "execute_dft_r2c", "execute_dft_c2r", "execute_r2r"})
    if (name->rest == routine) return make(Task::ExecuteOnOthers);
  return nullptr;
}

} // namespace f90cuda::runtime::numerics
