#include "regions/neighbours.h"

#include "analysis/thresholds.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

using Arrays = std::vector<ExprPtr>;

bool setsScalar(const ir::Stmt &stmt) {
  return stmt.kind == ir::Kind::Assign && stmt.target->op == Op::Variable && stmt.target->rank == 0 &&
         stmt.target->type.isArithmeticOrLogical() && !hasCall(stmt.value);
}

bool isReduced(const Argument &argument, const FoundRegion &found) {
  return std::ranges::any_of(found.compiled.planned.plan.kernels, [&](const Kernel &kernel) {
    return std::ranges::count(kernel.reductions, argument.data->variable, &Reduction::variable) != 0;
  });
}

/// Adds a region's arrays to the groups of those that are used together. The results of reductions
/// count too.
void link(std::vector<Arrays> &groups, const FoundRegion &found, const ir::Stmt &stmt, VariableSet &results) {
  Arrays own;
  if (found.site.reduction) {
    own.push_back(stmt.target);
    results.insert(rootOf(stmt.target));
  }
  for (const Argument &argument : found.compiled.planned.interface.arguments) {
    const Variable *root = rootOf(argument.data->designator);
    if (root == found.site.result) continue;
    if (isReduced(argument, found)) results.insert(root);
    if (!argument.data->parts.empty() || results.contains(root)) own.push_back(argument.data->designator);
  }
  const auto isSame = [](const ExprPtr &one, const ExprPtr &other) { return equal(one, other); };
  std::erase_if(groups, [&](const Arrays &group) {
    const bool shares = std::ranges::find_first_of(group, own, isSame) != group.end();
    if (shares) own.insert(own.end(), group.begin(), group.end());
    return shares;
  });
  groups.push_back(std::move(own));
}

} // namespace

std::vector<std::size_t> fusibleLengths(std::span<const ir::Stmt> statements,
                                        const std::vector<FoundRegion> &regions) {
  std::vector<std::size_t> lengths;
  std::vector<Arrays> groups;
  VariableSet results;
  std::vector<SimpleNest> nests;
  int operations = 0;
  for (const ir::Stmt &stmt : statements) {
    const std::size_t before = nests.size();
    if (stmt.label != 0 && &stmt != statements.data()) break;
    for (const FoundRegion &found : regions) {
      if (found.site.first != stmt.id) continue;
      const std::optional<SimpleNest> &nest = found.compiled.simpleNest;
      if (!nest || (found.site.reduction && !setsScalar(stmt))) return lengths;
      nests.push_back(*nest);
      operations += nest->operations;
      if (nest->depth != nests[0].depth) return lengths;
      link(groups, found, stmt, results);
    }
    if (nests.empty() || nests.size() > mostFusedNests || operations > mostFusedOperations) break;
    if (nests.size() == before && (!setsScalar(stmt) || readsArray(stmt.value))) break;
    if (nests.size() > std::max(before, std::size_t{1}) && groups.size() == 1)
      lengths.push_back(&stmt - statements.data() + 1);
  }
  return lengths;
}

} // namespace f90cuda::regions
