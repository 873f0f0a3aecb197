#include "regions/launch/copied_aliases.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// A declaration's bound in the region's variables. Null if the region does not have them all, unchanged.
ExprPtr inRegionTerms(const ExprPtr &bound, const Region &region) {
  const VariableList used = variablesIn(region.body);
  const Changes changes(region.body);
  bool isKnown = true;
  const ExprPtr result = rewrite(bound, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op == Op::Constant || (node->op >= Op::Convert && node->op <= Op::Multiply)) return nullptr;
    for (const HostData &data : region.host.data)
      if (equal(data.designator, node) && isScalar(data.variable) && has(used, data.variable) &&
          !changes.has(data.variable))
        return reference(data.variable);
    isKnown = false;
    return node;
  });
  return isKnown ? result : nullptr;
}

class FlatView {
public:
  FlatView(const Variable *through, const Region &region) : through_(through), region_(region) {}

  ExprPtr condition = logical(true);

  /// Rewrites the accesses to one array as accesses to `through`, which has the same first element.
  bool add(std::vector<Access> own, std::vector<Access> &all) {
    const Variable *array = own[0].array();
    const std::vector<ExprPtr> extents = extentsOf(array);
    if (std::ssize(extents) + 1 != array->rank()) return false;
    for (Access &access : own) {
      ExprPtr offset;
      for (int dimension = array->rank(); dimension-- > 0;) {
        const ExprPtr step = access.subscripts()[dimension] - array->bounds[dimension].lower;
        offset = offset ? step + extents[dimension] * offset : step;
      }
      access.element =
          makeExpr({.op = Op::Index, .type = array->type, .args = {reference(through_), offset}});
      all.push_back(access);
    }
    return true;
  }

private:
  /// As they were declared, which is how a flat subscript would spell them.
  std::vector<ExprPtr> extentsOf(const Variable *array) {
    const Variable &declared = *region_.host.find(array)->parts.front()->variable;
    std::vector<ExprPtr> extents;
    for (int dimension = 0; dimension + 1 < std::min(array->rank(), declared.rank()); ++dimension) {
      const auto &[lower, upper] = declared.bounds[dimension];
      if (!upper || !constantOf(lower)) break;
      const ExprPtr last = inRegionTerms(upper, region_);
      if (!last) break;
      extents.push_back(last + integer(1 - constantOf(lower).value_or(1), last->type));
      condition =
          binary(Op::And, condition, binary(Op::Equal, extents.back(), sizeOf({array->bounds[dimension]})));
    }
    return extents;
  }

  const Variable *through_;
  const Region &region_;
};

} // namespace

ExprPtr readsPrecedeStoresWhen(const Variable *stored, const Variable *read,
                               const std::vector<Access> &accesses, const Region &region) {
  const std::vector<Access> stores = accessesTo(stored, accesses);
  const std::vector<Access> reads = accessesTo(read, accesses);
  const auto isRead = [&](const Access &access) { return access.array() == read; };
  const auto firstStore = std::ranges::find(accesses, stored, &Access::array);
  const auto isWorkArray = [&](const Access &access) {
    return access.write && region.symbols.isLocal(access.array()) && !isLocalArray(access.array());
  };
  if (stores.empty() || reads.empty() || !std::ranges::all_of(stores, &Access::write) ||
      std::any_of(firstStore, accesses.end(), isRead) ||
      std::none_of(accesses.begin(), firstStore, isWorkArray))
    return nullptr;
  std::vector<Access> both;
  FlatView view(stored, region);
  if (!view.add(reads, both) || !view.add(stores, both)) return nullptr;
  const Changes changes(region.body);
  ExprPtr condition = view.condition;
  for (const Enclosing &outer : stores[0].enclosing) {
    const auto isInside = [&](const Access &access) {
      return std::ranges::count(access.enclosing, outer.stmt, &Enclosing::stmt) != 0;
    };
    if (outer.branch() || std::ranges::none_of(reads, isInside)) continue;
    if (!outer.loop() || !std::ranges::all_of(both, isInside)) return nullptr;
    const Independence test = independence(Loop(*outer.stmt), both, changes, changes, Conflicts::ReadsOnly);
    if (!test.holds) return nullptr;
    for (const ExprPtr &part : test.conditions) condition = binary(Op::And, condition, part);
  }
  return condition;
}

} // namespace f90cuda::regions
