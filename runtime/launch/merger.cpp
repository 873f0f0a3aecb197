#include "launch/merger.h"

#include "launch/shapes.h"
#include "support/floating_point_guard.h"
#include "support/stopwatch.h"
#include "targets/gpu.h"
#include "targets/run_timer.h"

#include <algorithm>
#include <cstring>
#include <optional>

namespace f90cuda::runtime {

int LaunchMerger::takeLevel(Footprints footprints) {
  const std::size_t earlier = touches_.size();
  int level = 0;
  for (const Footprint *footprint : footprints)
    for (const bool writes : {false, true}) {
      const Span host = writes ? footprint->writes : footprint->reads;
      if (footprint->hostOnly || host.empty()) continue;
      const Span bytes{host.begin + footprint->shift, host.end + footprint->shift};
      for (const Touch &other : std::span(touches_).first(earlier))
        if ((writes || other.writes) && overlaps(bytes, other.bytes))
          level = std::max(level, other.level + 1);
      touches_.push_back({bytes, writes});
    }
  for (Touch &own : std::span(touches_).subspan(earlier)) own.level = level;
  return level;
}

bool LaunchMerger::hold(Kernel &kernel, const MapBody &body, const Grid &grid, Footprints footprints) {
  if (iterationsOf(grid) > threshold::mostHeldIterations || body.bytes > sizeof(HeldLaunch::body))
    return false;
  held_.push_back({&kernel, body, grid, takeLevel(footprints)});
  std::memcpy(held_.back().body, body.value, body.bytes);
  if (held_.size() == threshold::mostHeldLaunches) flush();
  return true;
}

void LaunchMerger::markUndefined(Span bytes) {
  if (std::ranges::any_of(touches_, [&](const Touch &touch) { return overlaps(touch.bytes, bytes); }))
    flush();
  device_.markUndefined(bytes);
}

void LaunchMerger::addAlone(HeldLaunch &launch) {
  const Workspace space{};
  Grid grid = launch.grid;
  LaunchShape shape;
  for (bool isFirst = true; nextCoveringShape(launch.map.layout, grid, shape, isFirst); isFirst = false)
    batch_.add(*launch.kernel, shape,
               {std::as_bytes(std::span(launch.body, launch.map.bytes)), LaunchBatch::bytesOf(grid),
                LaunchBatch::bytesOf(space)});
}

std::size_t LaunchMerger::addTogether(std::span<HeldLaunch *const> launches) {
  const HeldLaunch &first = *launches[0];
  SmallLaunches merged{};
  LaunchShape shape{.grid = {1, 0, 1}, .block = {threadsPerBlock, 1, 1}};
  std::size_t used = 0;
  for (const HeldLaunch *launch :
       launches.first(std::min<std::size_t>(launches.size(), SmallLaunches::most))) {
    if (launch->level != first.level || launch->kernel->merged != first.kernel->merged ||
        used + launch->map.bytes > sizeof merged.bodies)
      break;
    const Grid &grid = launch->grid;
    merged.parts[shape.grid[1]++] = {static_cast<std::uint16_t>(launch->kernel->number),
                                     static_cast<std::uint16_t>(used),
                                     {static_cast<unsigned>(grid.count[0]),
                                      static_cast<unsigned>(grid.count[1]),
                                      static_cast<unsigned>(grid.outer)}};
    std::memcpy(merged.bodies + used, launch->body, launch->map.bytes);
    used += roundUp(launch->map.bytes, SmallLaunches::bodyAlignment);
    shape.grid[0] = std::max<unsigned>(shape.grid[0], (iterationsOf(grid) - 1) / threadsPerBlock + 1);
  }
  if (shape.grid[1] > 1)
    batch_.add(*first.kernel->merged, shape, {LaunchBatch::bytesOf(merged)});
  else
    addAlone(*launches[0]);
  return shape.grid[1];
}

void LaunchMerger::simulateAll() {
  // Each level goes backwards, so that sim shows up a missed conflict.
  std::ranges::sort(order_, {},
                    [](const HeldLaunch *launch) { return std::pair(launch->level, ~addressOf(launch)); });
  for (HeldLaunch *launch : order_) {
    launch->map.value = launch->body;
    NoTotals none;
    simulate(launch->map, launch->grid, 1, withoutType(none));
  }
}

std::uint64_t LaunchMerger::launches() const { return gpu_ ? gpu_->launches() : simulatedLaunches_; }

void LaunchMerger::flush() {
  if (held_.empty()) return;
  // The program may have changed its floating-point modes since sim took these launches.
  const FloatingPointGuard guard;
  std::optional<CurrentContext> current;
  if (gpu_) current.emplace(gpu_->queue());
  const Doing launching(gpu_ ? Activity::Launching : Activity::Simulating);
  RunTimer timer;
  if (isTimed)
    timer.start(heldSeconds, gpu_ ? &gpu_->timer() : nullptr, gpu_ ? RunTimer::sampledWeight(flushes_++) : 1);
  for (HeldLaunch &launch : held_) order_.push_back(&launch);
  std::ranges::sort(order_, {}, [](const HeldLaunch *launch) {
    return std::tuple(launch->level, launch->kernel->merged, launch);
  });
  for (std::span<HeldLaunch *const> rest = order_; !rest.empty();)
    rest = rest.subspan(addTogether(rest[0]->kernel->merged ? rest : rest.first(1)));
  const std::size_t started = batches_.start(batch_);
  if (!gpu_) {
    simulatedLaunches_ += started;
    simulateAll();
  }
  timer.stop();
  held_.clear();
  touches_.clear();
  order_.clear();
  batch_.clear();
}

} // namespace f90cuda::runtime
