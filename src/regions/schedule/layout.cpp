#include "regions/schedule/layout.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

void findStreams(const Kernel &kernel, const Changes &nest, DeviceMap &map) {
  const Range &range = kernel.band[0].range;
  if (kernel.band.size() > 1 || constantOf(range.step) != 1 || hasLoop(kernel.body) || hasJump(kernel.body) ||
      operationsOf(kernel.body) > mostStreamingOperations ||
      !std::ranges::all_of(kernel.privateArrays, isLocalArray))
    return;
  const std::vector<Access> all = accessesIn(kernel.body);
  int bytes = 4;
  for (const Variable *array : variablesIn(kernel.body)) {
    const bool isShared = isArray(array) && array->storage != Storage::Constant &&
                          !has(kernel.privateArrays, array) && !has(kernel.scattered, array);
    const ExprPtr element = isShared ? soleElement(array, kernel.body) : nullptr;
    if (!element || constantOf(slope(subscriptsOf(element)[0], range.index)) != 1 ||
        !nest.isInvariant(subscriptsOf(element).subspan(1)))
      continue;
    const std::vector<Access> own = accessesTo(array, all);
    const auto isSure = [](const Access &access) { return access.isMadeOnce() && !access.implied; };
    if (std::ranges::none_of(own, isSure)) continue;
    map.streams.push_back({element, !own[0].write || !isSure(own[0]), nest.has(array)});
    bytes = std::max(bytes, array->type.bytes());
  }
  if (bytes == widestAccessBytes) map.streams.clear();
  if (!map.streams.empty()) map.lanes = widestAccessBytes / bytes;
}

/// Whether the second loop, and not the first, moves along memory in some array.
bool transposes(const Kernel &kernel) {
  if (kernel.fastestFirst.size() < 2) return false;
  const auto indexOf = [&](int rank) { return kernel.band[kernel.fastestFirst[rank]].range.index; };
  return std::ranges::any_of(accessesIn(kernel.body), [&](const Access &access) {
    const ExprPtr &first = access.subscripts()[0];
    return mentions(first, indexOf(1)) && !mentions(first, indexOf(0)) &&
           mentions(access.element, indexOf(0));
  });
}

bool isDense(const Kernel &kernel) {
  return kernel.fastestFirst.size() > 2 && accessesIn(kernel.body).size() > fewAccesses;
}

int batchFor(const Kernel &kernel, const Changes &nest) {
  if (operationsOf(kernel.body) > lightBody || hasLoop(kernel.body) || !kernel.isAllParallel()) return 1;
  if (kernel.band.size() == 1 || !kernel.reductions.empty()) return threadBatch;
  // In an update in place, each row's loads would wait for the stores of the row before.
  if (std::ranges::any_of(accessesIn(kernel.body),
                          [&](const Access &access) { return !access.write && nest.has(access.array()); }))
    return 1;
  return isDense(kernel) ? denseBatch : threadBatch;
}

} // namespace

void chooseLayout(Kernel &kernel, const Changes &nest) {
  auto &map = kernel.schedule.get<DeviceMap>();
  findStreams(kernel, nest, map);
  map.batch = batchFor(kernel, nest);
  map.runsLong = hasLongLoop(kernel.body) || std::ranges::any_of(kernel.band, [](const BandLoop &loop) {
                   return !loop.parallel && !hasFewTrips(loop.range);
                 });
  map.diverges = holds<While>(kernel.body);
  map.widestBlock = transposes(kernel) ? transposingBlockWidth : isDense(kernel) ? denseBlockWidth : 0;
}

void alignOnStore(Kernel &kernel, const Changes &nest) {
  const Range &along = kernel.band[kernel.fastestFirst[0]].range;
  if (kernel.fastestFirst.size() < 2 || constantOf(along.step) != 1 || !kernel.isRectangular()) return;
  for (const Access &access : accessesIn(kernel.body)) {
    if (!access.write || access.subscripts().size() < 2 ||
        constantOf(slope(access.subscripts()[0], along.index)) != 1 ||
        has(kernel.privateArrays, access.array()) || !access.enclosing.empty())
      continue;
    ExprPtr corner = access.element;
    for (const BandLoop &loop : kernel.band) corner = substitute(corner, loop.range.index, loop.range.first);
    if (!nest.isPrecomputable(subscriptsOf(corner))) continue;
    kernel.schedule.get<DeviceMap>().leadingStore = corner;
    return;
  }
}

} // namespace f90cuda::regions
