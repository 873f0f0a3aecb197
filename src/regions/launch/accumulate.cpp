#include "regions/launch/accumulate.h"

#include "analysis/updates.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

void accumulateScatteredSums(Plan &plan, const HostView &host) {
  for (Kernel &kernel : plan.kernels) {
    modify(kernel.body, [&](Stmt &stmt) {
      if (const auto *assign = stmt.as<Assign>(); assign && has(kernel.scattered, rootOf(assign->target)))
        stmt.node = Accumulate{assign->target, incrementOf(stmt)};
    });
    if (auto *nest = kernel.schedule.as<CpuNest>())
      std::ranges::copy_if(kernel.scattered, std::back_inserter(nest->tallied),
                           [&](const Variable *array) { return host.has(array); });
  }
}

} // namespace f90cuda::regions
