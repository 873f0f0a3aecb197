#include "regions/schedule/tile_copies.h"

#include "analysis/accesses.h"
#include "analysis/polynomial.h"
#include "analysis/privacy.h"
#include "analysis/scalar_flow.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// What the copy gives `wanted`, an element of its target. Null unless each subscript is an index of its own.
ExprPtr sourceOf(const ExprPtr &wanted, const std::vector<Loop> &copy, const Changes &around) {
  const auto &[target, value] = copy.back()->body[0].get<Assign>();
  std::map<const Variable *, ExprPtr> indices;
  for (std::size_t arg = 1; arg < target->args.size(); ++arg)
    for (const Loop level : copy)
      if (const ExprPtr offset = simplified(target->args[arg] - reference(level.index())); constantOf(offset))
        indices[level.index()] = wanted->args[arg] - offset;
  Changes others = around;
  for (const Loop level : copy) others = others.without(level.index());
  if (indices.size() != copy.size() || copy.size() != subscriptsOf(target).size() ||
      !others.isInvariant(value))
    return nullptr;
  std::vector<ExprPtr> subscripts;
  for (const ExprPtr &subscript : subscriptsOf(value))
    subscripts.push_back(simplified(rewrite(subscript, [&](const ExprPtr &node) {
      return node->op == Op::Variable && indices.contains(node->variable)
                 ? convert(indices[node->variable], node->type)
                 : nullptr;
    })));
  return element(value->args[0], subscripts);
}

/// Whether it has taken away the first statement. `nest` holds `body`.
bool forwardCopy(Body &body, const Stmt &nest, const LiveTest &isLive, const Region &region,
                 std::vector<ExprPtr> &conditions) {
  if (body.size() < 2 || !body[0].is<Do>()) return false;
  const std::vector<Loop> copy = perfectNest(Loop(body[0]));
  const auto *assign = copy.back()->body.size() == 1 ? copy.back()->body[0].as<Assign>() : nullptr;
  if (!assign || assign->target->op != Op::Index || assign->value->op != Op::Index) return false;
  const Variable *tile = rootOf(assign->target);
  Body rest(body.begin() + 1, body.end());
  const VariableSet usedLater = scalarFlow(rest).exposed;
  const auto isIndexUsed = [&](Loop level) {
    return usedLater.contains(level.index()) || isLive(level.index());
  };
  if (!region.symbols.isLocal(tile) || Changes(rest).has(tile) || std::ranges::any_of(copy, isIndexUsed) ||
      !Changes(nest).isInvariant(assign->value->args[0]))
    return false;
  // Each read must find what this very copy has stored.
  const Independence covered = privacy(tile, body, false, Changes(nest), Changes(region.body));
  if (!covered.holds) return false;
  const Changes around(body);
  bool isForwarded = true;
  rewrite(rest, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Index || rootOf(node) != tile) return nullptr;
    const ExprPtr source = sourceOf(node, copy, around);
    isForwarded = isForwarded && source;
    return source;
  });
  if (!isForwarded) return false;
  body = std::move(rest);
  std::ranges::copy(covered.conditions, std::back_inserter(conditions));
  return true;
}

} // namespace

Stmt withoutTileCopies(Stmt nest, const LiveTest &isLive, const Region &region,
                       std::vector<ExprPtr> &conditions) {
  while (forwardCopy(bodyAtDepth(nest, perfectNest(Loop(nest)).size()), nest, isLive, region, conditions))
    continue;
  return nest;
}

} // namespace f90cuda::regions
