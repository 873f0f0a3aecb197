#include "regions/schedule/choose.h"

#include "analysis/cost.h"
#include "regions/schedule/rows.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

bool isHistogram(const Kernel &kernel, const Region &region) {
  const HostData *bins = kernel.scattered.size() == 1 ? region.host.find(kernel.scattered[0]) : nullptr;
  const auto onlyWatches = [&](const Reduction &total) { return region.watchers.contains(total.variable); };
  return bins && bins->contiguous && bins->trust != Trust::AssumedSize && kernel.selections.empty() &&
         !hasAbandon(kernel.body) && std::ranges::all_of(kernel.reductions, onlyWatches) &&
         kernel.isAllParallel() && kernel.isRectangular();
}

} // namespace

void chooseSchedule(Kernel &kernel, const Changes &nest, Region &region) {
  // Only maps have workers to keep a large private array.
  const bool needsWorkers = !std::ranges::all_of(kernel.privateArrays, isLocalArray);
  if (kernel.schedule.is<Fronts, Levels>()) return;
  if (kernel.schedule.is<Drawing>()) {
    if (needsWorkers)
      throw Refusal(RefusalCode::RandomNumbers, "it takes random numbers and has a large private array",
                    kernel.location);
  } else if (!needsWorkers && isHistogram(kernel, region)) {
    kernel.schedule = {Histogram{}};
  } else {
    tryRows(kernel, nest, region);
  }
}

} // namespace f90cuda::regions
