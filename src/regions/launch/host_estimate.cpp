#include "regions/launch/host_estimate.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "regions/launch/interface.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether evaluating it can neither fault nor trap, whatever is absent or unallocated.
bool isAlwaysThere(const ExprPtr &designator, bool isInquiry) {
  if (designator->op == Op::Index) return false;
  if (designator->variable->optional || (!isInquiry && designator->variable->isIndirect())) return false;
  return designator->op == Op::Variable || isAlwaysThere(designator->args[0], false);
}

/// If the loop's bounds are not known beforehand: the length of an array that its index subscripts. Or null.
ExprPtr raggedArrayLength(const Do &loop, const Changes &changes, const HostView &host) {
  if (changes.isPrecomputable(loop.range.first)) return nullptr;
  for (const Access &access : accessesIn(loop.body)) {
    const HostData *data = host.find(access.array());
    if (data && data->trust != Trust::AssumedSize && access.array()->rank() == 1 &&
        constantOf(slope(access.subscripts()[0], loop.range.index)) == 1)
      return access.array()->bounds[0].upper - access.array()->bounds[0].lower;
  }
  return nullptr;
}

} // namespace

HostEstimate hostEstimateOf(const Region &region) {
  // The original code evaluates the bounds of the first loop in any case.
  const auto first = std::ranges::find_if_not(region.body, isShort);
  const ExprPtr surely =
      first != region.body.end() && first->is<Do>() ? tripCount(first->get<Do>().range) : nullptr;
  const Changes changes(region.body);
  const auto inHostTerms = [&](const Variable *variable) -> ExprPtr {
    if (const HostData *data = region.host.find(variable))
      return !data->byAddress() && (mentions(surely, variable) || isAlwaysThere(data->designator, false))
                 ? data->designator
                 : nullptr;
    const HostInquiry *asked = region.host.findInquiry(variable);
    if (!asked || asked->route || !asked->procedureSymbol.empty() || asked->inquiry->op == Op::Constant ||
        rootOf(asked->object)->optional)
      return nullptr;
    return mentions(surely, variable) || isAlwaysThere(asked->object, true) ? asked->inquiry : nullptr;
  };
  const auto isUsable = [&](const ExprPtr &expr) {
    return !contains(expr, [&](const Expr &node) {
      if (node.op == Op::Variable) return !inHostTerms(node.variable);
      if (node.op == Op::Divide) return constantOf(node.args[1]).value_or(0) == 0;
      return !node.type.isInteger() ||
             (node.op == Op::Intrinsic && !calls(node, Intrinsic::Max, Intrinsic::Min));
    });
  };
  bool isComplete = true;
  bool isGuessed = holds<While>(region.body);
  ExprPtr work = estimateWork(region.body, [&](const ExprPtr &span) {
    if (!changes.isPrecomputable(span)) {
      isGuessed = true;
      return false;
    }
    const bool usable = isUsable(span);
    isComplete = isComplete && usable;
    return usable;
  });
  // A few ragged rows may be as long as the array that they walk along.
  walk(region.body, [&](const Stmt &stmt) {
    const auto *loop = stmt.as<Do>();
    const ExprPtr entries = loop ? raggedArrayLength(*loop, changes, region.host) : nullptr;
    if (entries && isUsable(entries)) work = maximum(work, entries * integer(operationsOf(loop->body)));
  });
  // Where the host cannot tell, the launcher must be asked.
  if (!isComplete || (surely && !changes.isPrecomputable(surely))) return {integer(noUpperBound), true};
  return {rewrite(work,
                  [&](const ExprPtr &node) {
                    return node->op == Op::Variable ? inHostTerms(node->variable) : nullptr;
                  }),
          isGuessed};
}

} // namespace f90cuda::regions
