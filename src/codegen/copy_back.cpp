#include "codegen/copy_back.h"

#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace transform;

namespace {

/// Whether each subscript rises with a loop of its own, the fastest first.
bool followsTheLoops(const ExprPtr &element, const Kernel &kernel) {
  if (element->op != Op::Index || element->args.size() != kernel.band.size() + 1) return false;
  for (std::size_t dimension = 0; dimension < kernel.band.size(); ++dimension) {
    const ExprPtr &subscript = element->args[dimension + 1];
    for (std::size_t axis = 0; axis < kernel.band.size(); ++axis) {
      const Range &range = kernel.band[kernel.fastestFirst[axis]].range;
      if (constantOf(range.step) != 1 || analysis::readsArray(subscript) ||
          constantOf(analysis::slope(subscript, range.index)) != (axis == dimension ? 1 : 0))
        return false;
    }
  }
  return true;
}

} // namespace

const Stmt *finalCopyBack(const Draft &draft, const Plan &plan, const Kernel &kernel) {
  if (plan.device.empty() || launchedBy(plan, plan.device.back()) != &kernel ||
      kernel.schedule != Schedule::Map || kernel.body.size() != 1 ||
      kernel.fastestFirst.size() != kernel.band.size() ||
      !std::ranges::all_of(kernel.band, &BandLoop::rectangular))
    return nullptr;
  const Stmt &copy = kernel.body[0];
  const bool isCopy = copy.kind == Kind::Assign && followsTheLoops(copy.target, kernel) &&
                      followsTheLoops(copy.value, kernel) && copy.target->type == copy.value->type &&
                      draft.hostData(rootOf(copy.target)) &&
                      rootOf(copy.value)->storage == Storage::Temporary &&
                      !draft.hostData(rootOf(copy.value));
  return isCopy ? &copy : nullptr;
}

} // namespace f90cuda::codegen
