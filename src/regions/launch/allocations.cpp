#include "regions/launch/allocations.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

VariableList variablesUsedBy(const Steps &steps, const Plan &plan) {
  VariableCollector used;
  walk(steps, [&](const Step &step) {
    match(
        step.node, [&](const Stmt &stmt) { used.add(stmt); },
        [&](const Routine &routine) {
          forEachExpr(routine, [&](const ExprPtr &operand) { used.add(operand); });
        },
        [&](const Branch &branch) { used.add(branch.condition); },
        [&](const Repeat &loop) { used.add(loop.range); }, [](const Launch &) {});
  });
  for (const Kernel *kernel : plan.launchesIn(steps))
    if (kernel) used.add(kernel->body);
  return used.list();
}

void allocateFor(Sequence &sequence, const Plan &plan) {
  using enum Allocation::Kind;
  std::map<const Variable *, const Kernel *> owners;
  for (const Kernel *kernel : plan.launchesIn(sequence.steps)) {
    if (!kernel) continue;
    for (const Variable *array : kernel->privateArrays) owners[array] = kernel;
    sequence.needsStopFlag |= kernel->limitsTrips();
  }
  for (const Variable *array : variablesUsedBy(sequence.steps, plan)) {
    if (array->storage == Storage::Constant) sequence.allocations.push_back({Table, array});
    if (isScalar(array) || array->storage != Storage::Temporary) continue;
    const Kernel *owner = owners[array];
    if (!owner) {
      sequence.allocations.push_back({Shared, array});
    } else if (has(owner->captured({Capture::Kind::WorkerCopies}), array)) {
      sequence.allocations.push_back({PerWorker, array, privateStride(*owner)});
      sequence.hasWorkersInLockstep = owner->inLockstep();
    }
  }
}

} // namespace

void planAllocations(Plan &plan) {
  allocateFor(plan.device, plan);
  allocateFor(plan.cpu, plan);
}

} // namespace f90cuda::regions
