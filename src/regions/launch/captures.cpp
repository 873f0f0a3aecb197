#include "regions/launch/captures.h"

#include "analysis/cost.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

using enum Capture::Kind;

/// Nothing for one that is all the iteration's own.
std::optional<Capture::Kind> kindOf(const Variable *variable, bool isAssigned, const Kernel &kernel) {
  if (isScalar(variable)) {
    if (!isAssigned) return Value;
    return has(kernel.keepEntryValue, variable) ? std::optional(EntryValue) : std::nullopt;
  }
  if (variable->storage == Storage::Constant) return Table;
  if (has(kernel.privateArrays, variable))
    return kernel.inLockstep() || !isLocalArray(variable) ? std::optional(WorkerCopies) : std::nullopt;
  const auto *map = kernel.schedule.as<DeviceMap>();
  if (map && std::ranges::any_of(map->streams,
                                 [&](const StreamUse &use) { return rootOf(use.element) == variable; }))
    return Stream;
  return isAssigned ? Output : Input;
}

} // namespace

void findCaptures(Plan &plan) {
  for (Kernel &kernel : plan.kernels) {
    VariableCollector used;
    VariableSet assigned = Changes(kernel.body).variables();
    for (const BandLoop &loop : kernel.band) {
      used.add(loop.range);
      assigned.insert(loop.range.index);
    }
    if (const auto *teams = kernel.schedule.as<Teams>()) assigned.insert(teams->number);
    used.add(kernel.body);
    for (const Variable *variable : used.list())
      if (const auto kind = kindOf(variable, assigned.contains(variable), kernel))
        kernel.captures.push_back({*kind, variable});
    if (!kernel.relay) continue;
    for (const VariableList &scalars : {kernel.relay->scalars, variablesIn(kernel.relay->conclusion)})
      for (const Variable *scalar : scalars)
        if (!has(kernel.captured({Value}), scalar)) kernel.captures.push_back({Value, scalar});
  }
}

} // namespace f90cuda::regions
