#include "f90cuda/scan.h"

#include "launch_blocks.h"
#include "scan_kernels.h"
#include "typed_kernel.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace f90cuda {

extern Module scanModule;

namespace {

template <class T> void scanOnGpu(Execution &execution, T *data, Index count) {
  static Kernel addRuns{&scanModule, typedName<T>("addRuns")};
  static Kernel scanRuns{&scanModule, typedName<T>("scanRuns")};
  const Index warps = Index{execution.residentBlocks(scanRuns, threadsPerBlock)} * warpsPerBlock;
  const Index each = partsNeeded(partsNeeded(count + 1, warps), scanTile) * scanTile;
  const Index blocks = partsNeeded(count + 1, each * warpsPerBlock);
  T *sums = static_cast<T *>(execution.workspace().partials);
  const Scan<T> scan{data, count, each, sums + blocks, sums};
  launchBlocks(execution, addRuns, blocks, 0, scan);
  launchBlocks(execution, scanRuns, blocks, 0, scan);
}

/// Returns the sum of the run alone.
template <class T> T scanRun(T *begin, T *end, T before) {
  T sum = 0;
  for (T *item = begin; item != end; ++item) sum += std::exchange(*item, before + sum);
  return sum;
}

/// The same two passes as on a GPU. `forEach(parts, task)` runs each.
template <class T, class ForEach> void scanOnHost(T *data, Index count, Index parts, const ForEach &forEach) {
  std::array<T, 256> before{};
  parts = std::clamp<Index>(parts, 1, before.size());
  const auto start = [=](Index part) { return data + partStart(count, part, parts); };
  if (parts > 1) {
    forEach(parts, [&](Index part) { before[part] = std::accumulate(start(part), start(part + 1), T{0}); });
    scanRun(before.data(), before.data() + parts, T{0});
  }
  forEach(parts, [&](Index part) {
    const T sum = scanRun(start(part), start(part + 1), before[part]);
    if (part == parts - 1) data[count] = before[part] + sum;
  });
}

} // namespace

bool scanAvailable(Execution &execution) { return execution.canRun(scanModule); }

template <class T> void exclusiveScan(Execution &execution, T *data, Index count) {
  constexpr Index leastForAThread = 8192;
  constexpr Index partsOnSim = 7;
  count = std::max<Index>(count, 0);
  if (execution.place() == Place::Sim) execution.countSimulatedLaunch();
  if (execution.place() == Place::Gpu)
    scanOnGpu(execution, data, count);
  else if (execution.place() == Place::Sim)
    scanOnHost(data, count, partsOnSim, [](Index parts, const auto &task) { forEachScrambled(parts, task); });
  else
    scanOnHost(data, count, std::min<Index>(execution.threads(), count / leastForAThread),
               [&](Index parts, const auto &task) { forEachPart(execution, parts, task); });
}

template void exclusiveScan(Execution &, std::int32_t *, Index);
template void exclusiveScan(Execution &, std::int64_t *, Index);
template void exclusiveScan(Execution &, float *, Index);
template void exclusiveScan(Execution &, double *, Index);

} // namespace f90cuda
