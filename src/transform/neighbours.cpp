#include "transform/neighbours.h"

#include "analysis/cost.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

/// Beyond these, a kernel runs out of registers, and is no longer bound by memory.
constexpr std::size_t mostNests = 8;
constexpr int mostOperations = 300;

using Arrays = std::vector<ExprPtr>;

bool setsScalar(const Stmt &stmt) {
  return stmt.kind == Kind::Assign && stmt.target->op == Op::Variable && stmt.target->rank == 0 &&
         stmt.target->type.isArithmeticOrLogical() && !hasCall(stmt.value);
}

/// Adds a region's arrays to the groups of those that are used together.
void link(std::vector<Arrays> &groups, const PlannedRegion &region) {
  Arrays own;
  for (const Argument &argument : region.interface.arguments)
    if (!argument.data->parts.empty() && rootOf(argument.data->designator) != region.region.result)
      own.push_back(argument.data->designator);
  const auto isSame = [](const ExprPtr &one, const ExprPtr &other) { return equal(one, other); };
  std::erase_if(groups, [&](const Arrays &group) {
    const bool shares = std::ranges::find_first_of(group, own, isSame) != group.end();
    if (shares) own.insert(own.end(), group.begin(), group.end());
    return shares;
  });
  groups.push_back(std::move(own));
}

} // namespace

const Kernel *simpleKernel(const PlannedRegion &region) {
  const auto isBlock = [](const Stmt &step) { return step.kind == Kind::Block; };
  const Body &steps = region.plan.device;
  if (region.draft->doubtful || std::ranges::count_if(steps, isBlock) != 1) return nullptr;
  const Kernel *kernel = launchedBy(region.plan, *std::ranges::find_if(steps, isBlock));
  const bool isSimple = kernel && kernel->schedule == Schedule::Map && kernel->selections.empty() &&
                        kernel->scattered.empty() && kernel->fastestFirst.size() == kernel->band.size() &&
                        !analysis::hasLongLoop(kernel->body);
  return isSimple ? kernel : nullptr;
}

std::vector<std::size_t> fusibleLengths(std::span<const Stmt> statements,
                                        const std::vector<PlannedRegion> &regions) {
  std::vector<std::size_t> lengths;
  std::vector<Arrays> groups;
  std::vector<const Kernel *> kernels;
  int operations = 0;
  for (const Stmt &stmt : statements) {
    const std::size_t before = kernels.size();
    if (stmt.label != 0 && &stmt != statements.data()) break;
    for (const PlannedRegion &region : regions) {
      if (region.region.first != stmt.id) continue;
      const Kernel *kernel = simpleKernel(region);
      if (!kernel || (region.region.reduction && !setsScalar(stmt))) return lengths;
      kernels.push_back(kernel);
      operations += analysis::operationsOf(kernel->body);
      if (kernel->band.size() != kernels[0]->band.size()) return lengths;
      link(groups, region);
    }
    if (kernels.empty() || kernels.size() > mostNests || operations > mostOperations) break;
    if (kernels.size() == before && (!setsScalar(stmt) || analysis::readsArray(stmt.value))) break;
    if (kernels.size() > std::max(before, std::size_t{1}) && groups.size() == 1)
      lengths.push_back(&stmt - statements.data() + 1);
  }
  return lengths;
}

} // namespace f90cuda::transform
