// Running the parts of rows, scans, random numbers and scatters.
#pragma once

#include "f90cuda/device/parts.h"
#include "f90cuda/launch/map.h"

namespace f90cuda {

/// The totals of the kernel that was launched last. Waits only if there are any.
template <class Totals> Totals awaitTotals(Execution &execution) {
  static_assert(sizeof(Totals) <= Workspace::resultBytes);
  if constexpr (__is_same(Totals, NoTotals)) return {};
  execution.wait();
  return *static_cast<const Totals *>(execution.workspace().result);
}

/// Calls `task(part)` for each part, on the CPU's threads.
template <class Task> void forEachPart(Execution &execution, Index parts, const Task &task) {
  runThreads<NoTotals>(execution, {parts}, [task](NoTotals &, const Box &own, int) {
    for (Index part = own.begin[0]; part < own.end[0]; ++part) task(part);
  });
}

/// Calls `task(item)` for each item, out of order, as sim does.
template <class Task> void forEachScrambled(Index count, const Task &task) {
  const Index step = count > 0 ? scramblingStep(count) : 0;
  for (Index done = 0, item = count - 1; done < count; ++done, item = (item + step) % count) task(item);
}

} // namespace f90cuda
