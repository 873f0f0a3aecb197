#include "regions/lower/vector_updates.h"

#include "analysis/thresholds.h"
#include "facts/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

bool isVectorUpdate(const ir::Stmt &assignment) {
  const ExprPtr &target = assignment.target;
  bool readsTarget = false;
  walk(assignment.value, [&](const ExprPtr &node) { readsTarget |= equal(node, target); });
  return readsTarget && isDesignator(*target) && facts::hasVectorSubscript(facts::pathOf(target));
}

bool isList(const ExprPtr &subscript) { return subscript->rank > 0 && subscript->op != Op::Triplet; }

/// gfortran does not see that two such expressions are the same.
bool isIncomparable(const Expr &node) {
  const auto isRange = [](const ExprPtr &subscript) { return subscript->op == Op::Triplet; };
  return node.rank > 0 &&
         (node.op == Op::ArrayLiteral ||
          (node.op == Op::Index && !std::all_of(node.args.begin() + 1, node.args.end(), isRange)));
}

} // namespace

bool updatesInOrder(const ir::Stmt &assignment) {
  return isVectorUpdate(assignment) &&
         std::ranges::none_of(facts::pathOf(assignment.target), [](const facts::Part &part) {
           return std::ranges::any_of(part.subscripts, [](const ExprPtr &subscript) {
             return isList(subscript) && contains(subscript, isIncomparable);
           });
         });
}

Element lastUpdates(Lowering &state, const ir::Stmt &assignment, Body &out) {
  if (!isVectorUpdate(assignment) || updatesInOrder(assignment) || assignment.target->op != Op::Index)
    return nullptr;
  const auto subscripts = std::span(assignment.target->args).subspan(1);
  if (std::ranges::count_if(subscripts, isList) != 1) return nullptr;
  const auto place = std::ranges::find_if(subscripts, isList);
  const auto dimension = std::count_if(subscripts.begin(), place,
                                       [](const ExprPtr &subscript) { return subscript->op == Op::Triplet; });
  const Value list = lowerValue(state, *place, out);
  // A longer one would take too many comparisons.
  const auto length = constantOf(list.extents[0]);
  if (!length || *length > analysis::fewIterations) return nullptr;
  return [&state, list, dimension, last = integer(*length - 1)](const Subscripts &offsets, Body &body) {
    const ExprPtr entry = state.emit.saved(readAt(state, list, {offsets[dimension]}, body), "entry", body);
    const ExprPtr isLast = state.emit.saved(logical(true), "isLast", body);
    const Variable &later = state.emit.newTemporary("later", indexType);
    body.push_back(
        state.emit.loop({&later, offsets[dimension] + integer(1), last, integer(1)}, [&](Body &inner) {
          const ExprPtr repeats = binary(Op::Equal, readAt(state, list, {reference(&later)}, inner), entry);
          inner.push_back(state.emit.when(repeats, {state.emit.set(isLast, logical(false))}));
        }));
    return isLast;
  };
}

} // namespace f90cuda::regions
