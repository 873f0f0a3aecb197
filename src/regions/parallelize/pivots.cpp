#include "regions/parallelize/pivots.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/faults.h"
#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// The value of the index at which the loop stores what all its iterations read. Or null.
ExprPtr pivotOf(Loop loop, const Variable *array, const Changes &inRegion) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop->body));
  for (const Access &store : accesses)
    for (int dimension = 0; store.write && dimension < array->rank(); ++dimension) {
      if (!areEqual(store.subscripts()[dimension], reference(loop.index()))) continue;
      for (const Access &read : accesses)
        if (const ExprPtr &fixed = read.subscripts()[dimension];
            read.isUnconditional() && inRegion.isPrecomputable(fixed) && cannotFault(fixed))
          return convert(fixed, indexType);
    }
  return nullptr;
}

/// `body` with its loop in pieces, if it is one loop that has a pivot. Nothing if a piece has dependences.
std::optional<Body> split(const Body &body, const Variable *array, const Changes &inRegion, int levelsLeft) {
  const auto *whole = body.size() == 1 && !isShort(body[0]) ? body[0].as<Do>() : nullptr;
  const ExprPtr pivot =
      whole && levelsLeft > 0 && constantOf(whole->range.step) == 1 && inRegion.isPrecomputable(whole->range)
          ? pivotOf(Loop(body[0]), array, inRegion)
          : nullptr;
  if (!pivot) return body;
  const Range &range = whole->range;
  const auto narrowed = [&](const ExprPtr &value) { return convert(value, range.index->type); };
  Body atPivot = whole->body;
  substitute(atPivot, range.index, narrowed(pivot));
  const std::optional<Body> usual = split(whole->body, array, inRegion, levelsLeft - 1);
  std::optional<Body> middle = split(atPivot, array, inRegion, levelsLeft - 1);
  if (!usual || !middle) return std::nullopt;
  Body pieces;
  for (const bool isBefore : {true, false}) {
    Stmt piece = withBody(Loop(body[0]), *usual);
    Do &loop = piece.get<Do>();
    // What holds up to the pivot holds for the shorter loop that also keeps to the original's bounds.
    (isBefore ? loop.range.last : loop.range.first) = pivot + integer(isBefore ? -1 : 1);
    const Independence test =
        independence(Loop(piece), accessesTo(array, accessesIn(piece)), Changes(piece), inRegion);
    if (!test.holds || !test.conditions.empty()) return std::nullopt;
    if (isBefore)
      loop.range.last = narrowed(minimum(loop.range.last, range.last));
    else
      loop.range.first = narrowed(maximum(loop.range.first, range.first));
    loop.distinctStores.push_back(array);
    pieces.push_back(std::move(piece));
  }
  const ExprPtr isReached =
      binary(Op::And, binary(Op::LessEqual, range.first, pivot), binary(Op::LessEqual, pivot, range.last));
  pieces.insert(pieces.begin() + 1, makeIf(body[0].location, isReached, std::move(*middle)));
  return pieces;
}

} // namespace

Body splitAtPivots(Loop loop, const Variable *array, const LiveTest &isLive, const Region &region) {
  const auto isIndexLive = [&](Loop level) { return isLive(level.index()); };
  const auto isWorkArray = [&](const Variable *variable) {
    return isArray(variable) && variable->storage == Storage::Temporary;
  };
  if (std::ranges::any_of(variablesIn(loop), isWorkArray) || holds<Label, Abandon>(loop) ||
      containsExpr(loop, isRandomDraw) || operationsOf(loop) > mostOperationsAroundPivot ||
      std::ranges::any_of(perfectNest(loop), isIndexLive))
    return {};
  const std::optional<Body> pieces = split({loop.stmt()}, array, Changes(region.body), 2);
  return pieces && pieces->size() > 1 ? *pieces : Body{};
}

} // namespace f90cuda::regions
