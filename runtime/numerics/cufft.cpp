#include "numerics/cufft.h"

#include "kernels/cuda_library.h"
#include "numerics/served_routine.h"
#include "support/messages.h"

#include <map>

namespace f90cuda::runtime::numerics {
namespace {

/// Each holds tables in the GPU's memory.
constexpr std::size_t mostPlans = 256;

struct Plan {
  int handle = 0;
  std::size_t workBytes = 0;
};

/// Only the controlling thread uses them.
std::map<DenseTransform, Plan> &plans() {
  static auto *const all = new std::map<DenseTransform, Plan>;
  return *all;
}

struct Type {
  int number;
  const char *routine;
};

/// The numbers are those of CUDA's cufft.h.
Type typeOf(const DenseTransform &transform) {
  constexpr Type types[3][2] = {{{0x29, "cufftExecC2C"}, {0x69, "cufftExecZ2Z"}},
                                {{0x2a, "cufftExecR2C"}, {0x6a, "cufftExecD2Z"}},
                                {{0x2c, "cufftExecC2R"}, {0x6c, "cufftExecZ2D"}}};
  return types[static_cast<int>(transform.domain)][transform.isDouble ? 1 : 0];
}

/// cuFFT has kernels for the prime factors up to 127, and needs a longer way round for others.
double planSeconds(const DenseTransform &transform) {
  constexpr int largestFactor = 127;
  bool isSmooth = true;
  for (int rest : std::span(transform.counts).first(transform.rank)) {
    for (int factor = 2; factor <= std::min(rest, largestFactor); ++factor)
      while (rest % factor == 0) rest /= factor;
    isSmooth &= rest == 1;
  }
  return isSmooth ? 0.05 : 0.3;
}

const Plan *planFor(const DenseTransform &transform) {
  if (const auto known = plans().find(transform); known != plans().end()) return &known->second;
  Plan plan;
  if (cufft.call("cufftCreate", &plan.handle) != 0) return nullptr;
  if (cufft.call("cufftSetAutoAllocation", plan.handle, 0) == 0 &&
      cufft.call("cufftMakePlanMany", plan.handle, transform.rank, transform.counts.data(), nullptr, 1, 0,
                 nullptr, 1, 0, typeOf(transform).number, transform.batch, &plan.workBytes) == 0)
    return &(plans()[transform] = plan);
  cufft.call("cufftDestroy", plan.handle);
  return nullptr;
}

void dropPlans(Execution &execution) {
  execution.wait();
  for (const auto &[transform, plan] : plans()) cufft.call("cufftDestroy", plan.handle);
  plans().clear();
}

} // namespace

double secondsToPlan(const std::vector<Pass> &passes) {
  double seconds = cufft.secondsToLoad();
  for (const Pass &pass : passes)
    seconds += plans().contains(pass.transform) ? 0 : planSeconds(pass.transform);
  return seconds;
}

bool runWithCufft(Execution &execution, const std::vector<Pass> &passes, bool isForward, void *in,
                  void *out) {
  if (plans().size() > mostPlans) dropPlans(execution);
  std::size_t inBytes = 1;
  std::size_t outBytes = 1;
  std::size_t workBytes = 1;
  for (const auto &[before, transform, after] : passes) {
    const Plan *plan = planFor(transform);
    if (!plan) {
      execution.decline("cuFFT has no plan for it");
      return false;
    }
    if (before) inBytes = std::max(inBytes, transform.bytes(Side::In));
    if (after) outBytes = std::max(outBytes, transform.bytes(Side::Out));
    workBytes = std::max(workBytes, plan->workBytes);
  }
  const PassMemory memory{in, out, execution.scratch(inBytes), execution.scratch(outBytes)};
  void *work = execution.scratch(workBytes);
  if (!memory.scratchIn || !memory.scratchOut || !work) {
    execution.decline("the device has too little memory");
    return false;
  }
  const auto runStep = [&](const LineStep &step) {
    (passes.front().transform.isDouble ? launch<double> : launch<float>)(execution, step);
  };
  runPasses(passes, memory, runStep, [&](const DenseTransform &transform, void *from, void *to) {
    const int plan = planFor(transform)->handle;
    int status = cufft.call("cufftSetWorkArea", plan, work);
    // The routines for real arrays have no direction, and ignore it.
    if (status == 0) status = cufft.call(typeOf(transform).routine, plan, from, to, isForward ? -1 : 1);
    if (status != 0) fatal("%s failed with status %d", typeOf(transform).routine, status);
  });
  return true;
}

} // namespace f90cuda::runtime::numerics
