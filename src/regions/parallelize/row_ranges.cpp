#include "regions/parallelize/row_ranges.h"

#include "analysis/faults.h"
#include "analysis/hull.h"
#include "analysis/polynomial.h"
#include "analysis/scalar_values.h"
#include "analysis/thresholds.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether every iteration could evaluate `end` before the loop, without a fault.
bool isForeseeable(const ExprPtr &end, Loop loop, const std::vector<Access> &accesses) {
  return Changes(loop).without(loop.index()).isInvariant(end) &&
         cannotFault(end, accesses, &Access::isUnconditional);
}

/// Whether the launcher's own tests have had their say: it is linear in the index and reads no array.
bool isRegular(const ExprPtr &end, const Variable *index) { return !readsArray(end) && slope(end, index); }

Stmt testOfRows(Loop loop, const Bounds &row, Symbols &symbols) {
  Range range = loop->range;
  const Variable *original = std::exchange(range.index, &symbols.newVariable("row", range.index->type));
  const ExprPtr index = reference(range.index);
  const auto rowAt = [&](const ExprPtr &at) {
    return Bounds{substitute(row.lower, original, at), substitute(row.upper, original, at)};
  };
  Bounds lower = rowAt(index - range.step);
  Bounds higher = rowAt(index);
  const ExprPtr isLong = binary(Op::GreaterEqual, higher.upper - higher.lower,
                                maximum(integer(longestRow), tripCount(range) * integer(entriesInALaunch)));
  if (constantOf(range.step) < 0) std::swap(lower, higher);
  const ExprPtr overlaps =
      binary(Op::Less, higher.lower, maximum(lower.lower, simplified(lower.upper + integer(1))));
  const ExprPtr fails =
      binary(Op::Or, isLong, binary(Op::And, binary(Op::NotEqual, index, range.first), overlaps));
  Stmt test = makeDo(loop.location(), range, {makeAbandonIf(loop.location(), fails)}, symbols.newId());
  test.get<Do>().isPreparation = true;
  return makeIf(loop.location(), binary(Op::Greater, tripCount(range), integer(0)), {std::move(test)});
}

} // namespace

Body separateRows(Loop loop, const Variable *array, Symbols &symbols) {
  const Range &range = loop->range;
  if (!constantOf(range.step)) return {};
  const Body body = withScalarsSpelledOut(loop->body);
  const std::vector<Access> all = accessesIn(body);
  const std::vector<Access> own = accessesTo(array, all);
  for (int dimension = 0; dimension < array->rank(); ++dimension) {
    const Bounds row = hullOf(own, dimension);
    const bool isStretch = std::ranges::any_of(own, [&](const Access &access) {
      return access.write && std::ranges::any_of(access.enclosing, [&](const Enclosing &outer) {
               return outer.loop() && mentions(access.subscripts()[dimension], outer.index());
             });
    });
    // A stretch of fixed length at a place that is looked up is a scatter, whose places seldom rise.
    if (!isStretch || !row.lower || isRegular(row.lower, range.index) || isRegular(row.upper, range.index) ||
        !mentions(simplified(row.upper - row.lower), range.index) || !isForeseeable(row.lower, loop, all) ||
        !isForeseeable(row.upper, loop, all))
      continue;
    Stmt separated = loop.stmt();
    separated.get<Do>().distinctStores.push_back(array);
    return {testOfRows(loop, row, symbols), std::move(separated)};
  }
  return {};
}

} // namespace f90cuda::regions
