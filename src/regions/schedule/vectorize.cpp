#include "regions/schedule/vectorize.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

void markVectorLoops(Kernel &kernel) {
  modify(kernel.body, [](Stmt &stmt) {
    if (auto *loop = stmt.as<Do>())
      loop->isVectorizable = !hasLoop(loop->body) && !isShort(stmt) && hasIndependentAccesses(Loop(stmt));
  });
  kernel.schedule.get<CpuNest>().isSimd = hasSimdReductions(kernel) && !holds<Abandon, While>(kernel.body) &&
                                          kernel.selections.empty() && kernel.scattered.empty() &&
                                          kernel.privateArrays.empty();
}

bool hasSimdReductions(const Kernel &kernel) {
  return std::ranges::none_of(kernel.reductions, [](const Reduction &total) {
    return total.variable->type.category == Category::Complex;
  });
}

} // namespace f90cuda::regions
