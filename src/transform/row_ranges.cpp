#include "transform/row_ranges.h"

#include "analysis/hull.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/simplify.h"

#include <algorithm>
#include <utility>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// A longer row would hold up one thread, and is worth a launch of its own...
constexpr std::int64_t longestRow = 1 << 16;
/// ...unless there are so many rows that their launches would take longer still.
constexpr std::int64_t entriesInALaunch = 128;

/// Whether every iteration could evaluate `end` before the loop, without a fault.
bool isForeseeable(const ExprPtr &end, const Stmt &loop, const std::vector<Access> &accesses) {
  VariableSet varying = Changes(loop).variables();
  varying.erase(loop.ranges[0].index);
  bool safe = Changes(varying).spare(end);
  walk(end, [&](const ExprPtr &node) {
    if (node->op == Op::Divide || node->name.starts_with("mod")) safe = safe && constantOf(node->args[1]);
    if (node->op == Op::Index)
      safe = safe && std::ranges::any_of(accesses, [&](const Access &access) {
               return access.isUnconditional() && equal(access.element, node);
             });
  });
  return safe;
}

/// Whether the launcher's own tests have had their say: it is linear in the index and reads no array.
bool isRegular(const ExprPtr &end, const Variable *index) { return !readsArray(end) && slope(end, index); }

Stmt testOfRows(Draft &draft, const Stmt &loop, const Bounds &row) {
  Range range = loop.ranges[0];
  const Variable *original = std::exchange(range.index, &draft.newVariable("row", range.index->type));
  const ExprPtr index = reference(range.index);
  const auto rowAt = [&](const ExprPtr &at) {
    return Bounds{replaceVariable(row.lower, original, at), replaceVariable(row.upper, original, at)};
  };
  Bounds lower = rowAt(index - range.step);
  Bounds higher = rowAt(index);
  const ExprPtr isLong = binary(Op::GreaterEqual, higher.upper - higher.lower,
                                maximum(integer(longestRow), tripCount(range) * integer(entriesInALaunch)));
  if (constantOf(range.step) < 0) std::swap(lower, higher);
  const ExprPtr overlaps =
      binary(Op::Less, higher.lower, maximum(lower.lower, toExpr(expand(lower.upper + integer(1)))));
  const ExprPtr fails =
      binary(Op::Or, isLong, binary(Op::And, binary(Op::NotEqual, index, range.first), overlaps));
  return draft.newLoop(loop.location, range, {conditional(loop.location, fails, {abandon("")})});
}

} // namespace

Body separateRows(Draft &draft, const Stmt &loop, const Variable *array) {
  const Range &range = loop.ranges[0];
  if (!constantOf(range.step)) return {};
  const Body body = withScalarsSpelledOut(loop.body);
  const std::vector<Access> all = accessesIn(body);
  const std::vector<Access> own = accessesTo(array, all);
  for (int dimension = 0; dimension < array->rank(); ++dimension) {
    const Bounds row = hullOf(own, dimension);
    const bool isStretch = std::ranges::any_of(own, [&](const Access &access) {
      return access.write && std::ranges::any_of(access.guards, [&](const Guard &guard) {
               return guard.stmt->kind == Kind::Do &&
                      mentions(access.subscripts()[dimension], guard.stmt->ranges[0].index);
             });
    });
    // A stretch of fixed length at a place that is looked up is a scatter, whose places seldom rise.
    if (!isStretch || !row.lower || isRegular(row.lower, range.index) || isRegular(row.upper, range.index) ||
        !mentions(toExpr(expand(row.upper - row.lower)), range.index) ||
        !isForeseeable(row.lower, loop, all) || !isForeseeable(row.upper, loop, all))
      continue;
    draft.distinctStores.emplace(loop.id, array);
    draft.doubtful = true;
    return {testOfRows(draft, loop, row)};
  }
  return {};
}

} // namespace f90cuda::transform
