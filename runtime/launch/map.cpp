// The part of map.h that does not depend on a body, and so is compiled once.
#include "f90cuda/launch/map.h"

#include "launch/merger.h"
#include "launch/shapes.h"

#include <algorithm>
#include <cstring>

namespace f90cuda {
// The order shows up a wrong claim of independence.
void runtime::simulate(const MapBody &body, const Grid &grid, Index workers, const AnyTotals &totals) {
  const int lanes = body.layout.lanes;
  const Index across = (grid.count[0] - grid.origin[0] + lanes - 1) / lanes;
  const Index total = across * grid.count[1] * grid.outer;
  const Index step = body.layout.inOrder ? 1 : scramblingStep(total);
  alignas(std::max_align_t) char others[2][Workspace::resultBytes];
  for (char *part : others) std::memcpy(part, totals.value, totals.bytes);
  void *const parts[] = {others[0], others[1], totals.value};
  Index item = body.layout.inOrder ? 0 : total - 1;
  for (Index done = 0; done < total; ++done, item += item < total - step ? step : step - total) {
    const Index row = item / across;
    const Index place[] = {grid.origin[0] + item % across * lanes, row % grid.count[1], row / grid.count[1]};
    body.simulate(body.value, parts[done % 3], grid, place, done % workers);
  }
  if (totals.merge)
    for (const char *part : others) totals.merge(totals.value, part);
}

namespace {

/// False if there are no iterations.
bool startIterations(Execution &execution, Kernel &kernel, const MapBody &body, const Index *counts,
                     const Workers &workers, const AnyTotals &totals) {
  const Layout &layout = body.layout;
  Grid grid{.count = {1, 1}, .outer = 1, .origin = {-body.lead}, .wide = body.wide};
  for (int dimension = 0; dimension < layout.rank; ++dimension) {
    if (counts[dimension] <= 0) return false;
    grid.count[dimension] = counts[dimension];
    if (dimension >= 2) grid.outer *= counts[dimension];
  }
  if (execution.hold(kernel, body, grid)) return true;
  if (execution.place() == Place::Sim) {
    execution.countSimulatedLaunch();
    runtime::simulate(body, grid, workers.count, totals);
    return true;
  }

  Workspace space{};
  void *arguments[] = {body.value, &grid, &space};
  if (!totals.merge && !layout.usesWorkers) {
    // Short rows would lose more to idle threads than they gain.
    if (layout.rank > 1 && grid.count[0] >= threadsPerBlock) grid.origin[0] = -body.rowLead;
    const unsigned most =
        layout.runsLong ? blockForLongIterations(grid, execution.multiprocessors()) : threadsPerBlock;
    LaunchShape shape;
    for (bool isFirst = true; nextCoveringShape(layout, grid, shape, isFirst, most); isFirst = false)
      execution.launch(kernel, shape, arguments);
    return true;
  }
  unsigned threads = workers.blockThreads;
  if (layout.runsLong && workers.sharedBytes == 0) {
    if (layout.diverges && !layout.usesWorkers) grid.spread = spreadFor(grid, execution.multiprocessors());
    threads = blockForLongIterations(grid, execution.multiprocessors());
  }
  const Index blocks =
      std::min<Index>({execution.residentBlocks(kernel, threads, workers.sharedBytes),
                       workers.count / threads, static_cast<Index>(Workspace::partialBytes / totals.bytes)});
  if (totals.merge) space = execution.workspace();
  LaunchShape shape = stridingShape(layout, grid, blocks, threads);
  shape.sharedBytes = workers.sharedBytes;
  execution.launch(kernel, shape, arguments);
  return true;
}

} // namespace

void launchMap(Execution &execution, Kernel &kernel, const MapBody &body, const Index *counts,
               const Workers &workers, const AnyTotals &totals) {
  if (!startIterations(execution, kernel, body, counts, workers, totals) || !totals.merge ||
      execution.place() == Place::Sim)
    return;
  execution.wait();
  std::memcpy(totals.value, execution.workspace().result, totals.bytes);
}

void startMap(Execution &execution, Kernel &kernel, const MapBody &body, const Index *counts,
              const Workers &workers, const AnyTotals &totals) {
  if (startIterations(execution, kernel, body, counts, workers, totals) || execution.place() == Place::Sim)
    return;
  Grid none{};
  Workspace space = execution.workspace();
  void *arguments[] = {body.value, &none, &space};
  execution.launch(kernel, {.block = {threadsPerBlock, 1, 1}}, arguments);
}

void launchThreads(Execution &execution, int rank, const Index *counts, const void *nest, NestTask task,
                   const AnyTotals &totals) {
  Box box{rank};
  for (int dimension = 0; dimension < rank; ++dimension) {
    if (counts[dimension] <= 0) return;
    box.end[dimension] = counts[dimension];
  }
  const int threads = execution.threads();
  struct Context {
    const void *nest;
    NestTask task;
    char *parts;
    std::size_t bytes;
  } context{nest, task, static_cast<char *>(__builtin_alloca(threads * totals.bytes)), totals.bytes};
  for (int part = 0; part < threads; ++part)
    std::memcpy(context.parts + part * totals.bytes, totals.value, totals.bytes);
  execution.parallel(
      box,
      [](void *opaque, const Box &part, int worker) {
        const auto &shared = *static_cast<const Context *>(opaque);
        shared.task(shared.nest, shared.parts + worker * shared.bytes, part, worker);
      },
      &context);
  if (!totals.merge) return;
  std::memcpy(totals.value, context.parts, totals.bytes);
  for (int part = 1; part < threads; ++part) totals.merge(totals.value, context.parts + part * totals.bytes);
}

} // namespace f90cuda
