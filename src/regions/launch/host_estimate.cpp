#include "regions/launch/host_estimate.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "facts/safe_evaluation.h"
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

/// For a single loop whose bounds are elements, such as a sparse row's. The original code reads those next.
/// Null for any other.
ExprPtr workByOriginalBounds(const Region &region, std::span<const ir::Stmt> original) {
  if (original.size() != 1 || original[0].kind != ir::Kind::Do) return nullptr;
  const Range &range = original[0].ranges[0];
  // The host's copy of an element may be out of date.
  const auto mayFault = [](const Expr &node) {
    return (node.op == Op::Index || node.op == Op::Divide || node.op == Op::Intrinsic) &&
           std::ranges::any_of(node.args, readsArray);
  };
  const auto isReadable = [&](const ExprPtr &bound) {
    return bound->type.isInteger() && facts::isRepeatable(bound) && !contains(bound, mayFault);
  };
  const bool isNest = contains(
      region.body, [](const Stmt &stmt) { return stmt.is<Do>() && hasLongLoop(stmt.get<Do>().body); });
  if (constantOf(range.step) != 1 || !isReadable(range.first) || !isReadable(range.last) || isNest ||
      holds<While, LibraryCall>(region.body))
    return nullptr;
  return (convert(range.last, indexType) - range.first + integer(1)) * integer(operationsOf(region.body));
}

} // namespace

HostEstimate hostEstimateOf(const Region &region, std::span<const ir::Stmt> original) {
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
  if (!isComplete || (surely && !changes.isPrecomputable(surely))) {
    // Where the host cannot tell, the launcher must be asked.
    const ExprPtr byBounds = workByOriginalBounds(region, original);
    return {byBounds ? byBounds : integer(noUpperBound), true};
  }
  return {rewrite(work,
                  [&](const ExprPtr &node) {
                    return node->op == Op::Variable ? inHostTerms(node->variable) : nullptr;
                  }),
          isGuessed};
}

} // namespace f90cuda::regions
