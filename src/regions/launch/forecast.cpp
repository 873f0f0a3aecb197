#include "regions/launch/forecast.h"

#include "analysis/checkpoint.h"
#include "analysis/cost.h"
#include "analysis/footprints.h"
#include "analysis/work.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

ExprPtr launchesOf(const std::vector<const Kernel *> &kernels) {
  ExprPtr launches = integer(std::ssize(kernels));
  for (const Kernel *kernel : kernels)
    if (kernel && kernel->schedule.is<Fronts>())
      launches = launches + binary(Op::Divide, diagonalsOf(*kernel), integer(typicalTile));
  return launches;
}

VariableList scatteredBy(const std::vector<const Kernel *> &kernels, const HostView &host) {
  VariableCollector arrays;
  for (const Kernel *kernel : kernels)
    if (kernel)
      for (const Variable *array : kernel->scattered)
        if (host.has(array)) arrays.add(array);
  return arrays.list();
}

} // namespace

Forecast forecastOf(const Region &region, const Plan &plan, const TripCounterTable &tripCounters) {
  const std::vector<const Kernel *> onDevice = plan.launchesIn(plan.device.steps);
  const std::vector<const Kernel *> onCpu = plan.launchesIn(plan.cpu.steps);
  const bool sharesRows = std::ranges::any_of(
      onDevice, [](const Kernel *kernel) { return kernel && kernel->schedule.is<Rows>(); });
  const auto mayBeHeld = [](const Kernel &kernel) {
    const auto *map = kernel.schedule.as<DeviceMap>();
    return map && map->mayBeHeld;
  };
  const bool hasSearch = std::ranges::any_of(plan.kernels, &Kernel::isSearch);
  const bool bodyNeedsCheckpoint = needsCheckpoint(region);
  const VariableList scattered = scatteredBy(onCpu, region.host);
  return {.footprints = footprintsOf(region, tripCounters, sharesRows, scattered),
          .launches = launchesOf(onDevice),
          .scattered = scattered,
          .needsDevice = plan.cpu.steps.empty() && constantOf(plan.parallelism) != 1,
          .needsCheckpoint = bodyNeedsCheckpoint || region.deviceMayAbandon,
          .onlyDeviceAbandons = !bodyNeedsCheckpoint && region.deviceMayAbandon,
          .usesDoubles = usesDoubles(region.body),
          .vectorizes = vectorizes(region.body),
          .mayBeHeld = std::ranges::any_of(plan.kernels, mayBeHeld),
          .gainsOnOneCore = std::ranges::any_of(plan.kernels, &Kernel::inLockstep),
          .hasSearch = hasSearch,
          .isAllSearch = hasSearch && onCpu.size() == 1};
}

} // namespace f90cuda::regions
