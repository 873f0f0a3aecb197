#include "regions/launch/relay.h"

#include "ir/intrinsics.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The launcher's divisions are guarded, and its maths library is the original code's.
bool needsHost(const Expr &node) {
  using enum Intrinsic;
  if (node.op == Op::Intrinsic) return !calls(node, Abs, Sqrt, Max, Min, Sign, IeeeIsFinite, Merge);
  return node.op == Op::Index || node.op == Op::Power || (node.op == Op::Divide && node.type.isInteger()) ||
         node.type.category == Category::Complex;
}

bool appendScalarCode(std::span<const Step> steps, Body &code) {
  for (const Step &step : steps) {
    if (const auto *stmt = step.as<Stmt>(); stmt && stmt->is<Assign, Abandon>()) {
      code.push_back(*stmt);
      continue;
    }
    const auto *branch = step.as<Branch>();
    Body taken, otherwise;
    if (!branch || !appendScalarCode(branch->taken, taken) || !appendScalarCode(branch->otherwise, otherwise))
      return false;
    code.push_back(makeIf({}, branch->condition, std::move(taken), std::move(otherwise)));
  }
  return !containsExpr(code, needsHost);
}

bool mayTakePart(const Kernel *kernel) {
  const auto isComplex = [](const Reduction &total) {
    return total.variable->type.category == Category::Complex;
  };
  return kernel && kernel->schedule.is<DeviceMap>() && kernel->selections.empty() && !kernel->speculation &&
         !hasAbandon(kernel->body) && std::ranges::none_of(kernel->reductions, isComplex);
}

/// Whether its iterations use some of the scalars, and the launcher can start it without knowing any.
bool onlyIterationsNeed(const Kernel &kernel, const VariableList &scalars) {
  VariableCollector forLaunch;
  for (const BandLoop &loop : kernel.band) forLaunch.add(loop.range);
  const auto &map = kernel.schedule.get<DeviceMap>();
  for (const StreamUse &use : map.streams) forLaunch.add(use.element);
  forLaunch.add(map.leadingStore);
  for (const Variable *scalar : kernel.keepEntryValue) forLaunch.add(scalar);
  const Changes inBody(kernel.body);
  const auto isRelayed = [&](const Variable *variable) { return has(scalars, variable); };
  const auto isReceived = [&](const Variable *variable) {
    return isRelayed(variable) && !inBody.has(variable);
  };
  return std::ranges::none_of(forLaunch.list(), isRelayed) &&
         std::ranges::any_of(variablesIn(kernel.body), isReceived);
}

/// False if no launch can take over from that one.
bool relayFrom(std::size_t position, Plan &plan) {
  Steps &steps = plan.device.steps;
  const auto kernelAt = [&](std::size_t step) { return &plan.kernels[steps[step].get<Launch>().kernel]; };
  std::vector<Kernel *> members;
  VariableList scalars;
  while (!kernelAt(position)->reductions.empty()) {
    const auto first = steps.begin() + position + 1;
    const auto next = std::find_if(first, steps.end(), [](const Step &step) { return step.is<Launch>(); });
    Body conclusion;
    if (next == steps.end() || !mayTakePart(plan.launchedBy(*next)) ||
        !appendScalarCode({first, next}, conclusion))
      break;
    VariableCollector changed;
    for (const Variable *scalar : scalars) changed.add(scalar);
    for (const Reduction &total : kernelAt(position)->reductions) changed.add(total.variable);
    walk(conclusion, [&](const Stmt &stmt) {
      if (stmt.is<Assign>()) changed.add(assignedBy(stmt));
    });
    if (!onlyIterationsNeed(*plan.launchedBy(*next), changed.list())) break;
    scalars = changed.list();
    kernelAt(position)->relay = {.isFirst = members.empty(), .conclusion = std::move(conclusion)};
    members.push_back(kernelAt(position++));
    steps.erase(first, next);
  }
  if (members.empty()) return false;
  members.emplace_back(kernelAt(position))->relay = {.isLast = true};
  for (Kernel *member : members) member->relay->scalars = scalars;
  return true;
}

} // namespace

void relayTotals(Plan &plan) {
  for (std::size_t position = 0; position < plan.device.steps.size(); ++position)
    if (mayTakePart(plan.launchedBy(plan.device.steps[position])) && relayFrom(position, plan)) return;
}

} // namespace f90cuda::regions
