#include "loops/plan.h"

namespace f90cuda::loops {
namespace {

template <class AnySteps, class Visit> void visitAll(AnySteps &steps, const Visit &visit) {
  for (auto &step : steps) {
    visit(step);
    match(
        step.node,
        [&](OneOf<Branch> auto &branch) {
          visitAll(branch.taken, visit);
          visitAll(branch.otherwise, visit);
        },
        [&](OneOf<Repeat> auto &loop) { visitAll(loop.body, visit); },
        [](OneOf<Launch, Routine, Stmt> auto &) {});
  }
}

} // namespace

void walk(const Steps &steps, const std::function<void(const Step &)> &visit) { visitAll(steps, visit); }
void modify(Steps &steps, const std::function<void(Step &)> &visit) { visitAll(steps, visit); }

const Kernel *Plan::launchedBy(const Step &step) const {
  const auto *launch = step.as<Launch>();
  return launch ? &kernels[launch->kernel] : nullptr;
}

std::vector<const Kernel *> Plan::launchesIn(const Steps &steps) const {
  std::vector<const Kernel *> launched;
  walk(steps, [&](const Step &step) {
    if (step.is<Launch, Routine>()) launched.push_back(launchedBy(step));
  });
  return launched;
}

bool Plan::drawsRandomNumbers() const {
  return calls<RandomFill>() ||
         std::ranges::any_of(kernels, [](const Kernel &kernel) { return kernel.schedule.is<Drawing>(); });
}

FirstStride privateStride(const Kernel &kernel) {
  if (kernel.isForDevice()) return FirstStride::Interleaved;
  return kernel.inLockstep() ? FirstStride::Any : FirstStride::One;
}

} // namespace f90cuda::loops
