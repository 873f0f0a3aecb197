#include "regions/parallelize/index_lists.h"

#include "analysis/cost.h"
#include "analysis/faults.h"
#include "analysis/scalar_values.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

struct IndexList {
  ExprPtr entry; ///< The subscript that one iteration has.
  VariableList arrays;
  Bounds bounds;         ///< They hold that dimension of all the arrays.
  bool isTrusted = true; ///< An entry below them is padding, which the loop never uses.
};

/// Whether every iteration of the nest reads the same elements for it, whatever else it does.
bool isLookedUp(const ExprPtr &subscript, Loop loop, const Changes &nest,
                const std::vector<Access> &accesses) {
  return readsArray(subscript) && mentions(subscript, loop.index()) &&
         nest.without(loop.index()).isInvariant(subscript) &&
         cannotFault(subscript, accesses, &Access::isMadeOnce);
}

/// `body` is that of the perfect nest.
std::optional<IndexList> indexListOf(Loop loop, const Body &body, const Changes &nest, const HostView &host) {
  const Body spelledOut = withScalarsSpelledOut(body);
  const std::vector<Access> all = accessesIn(spelledOut);
  IndexList list;
  for (const Variable *array : variablesIn(spelledOut)) {
    const HostData *data = host.find(array);
    if (isScalar(array) || !nest.has(array) || !data || data->reshaped) continue;
    const std::vector<Access> own = accessesTo(array, all);
    for (int dimension = 0; dimension < array->rank(); ++dimension) {
      const ExprPtr &subscript = own[0].subscripts()[dimension];
      const auto hasIt = [&](const Access &access) {
        return equal(access.subscripts()[dimension], subscript);
      };
      const auto [lower, upper] = array->bounds[dimension];
      if (!upper || (list.entry && !equal(list.entry, subscript)) || !std::ranges::all_of(own, hasIt) ||
          !isLookedUp(subscript, loop, nest, all))
        continue;
      list.bounds = list.entry ? Bounds{minimum(list.bounds.lower, lower), maximum(list.bounds.upper, upper)}
                               : Bounds{lower, upper};
      list.entry = subscript;
      list.arrays.push_back(array);
      list.isTrusted = list.isTrusted && data->trust <= Trust::Pointee && data->trust != Trust::Token;
      break;
    }
  }
  return list.entry ? std::optional(list) : std::nullopt;
}

Body testsOf(const IndexList &list, Loop loop, Symbols &symbols) {
  const Location &location = loop.location();
  const ExprPtr owners = reference(&symbols.newArray("owner", loop.index()->type, {list.bounds}));
  Body tests;
  for (const bool claims : {true, false}) {
    Range range = loop->range;
    range.index = &symbols.newVariable(loop.index()->name, loop.index()->type);
    const ExprPtr entry = symbols.newScalar("entry", list.entry->type);
    const ExprPtr owner = element(owners, {entry});
    const ExprPtr isBelow = binary(Op::Less, entry, list.bounds.lower);
    const ExprPtr isOutside = binary(Op::Or, isBelow, binary(Op::Greater, entry, list.bounds.upper));
    Body body{makeAssign(location, entry, substitute(list.entry, loop.index(), reference(range.index)))};
    if (claims)
      body.push_back(
          makeIf(location, logicalNot(isOutside), {makeAssign(location, owner, reference(range.index))}));
    else
      body.push_back(
          makeIf(location, isOutside,
                 {makeAbandonIf(location, logicalNot(binary(Op::And, logical(list.isTrusted), isBelow)))},
                 {makeAbandonIf(location, binary(Op::NotEqual, owner, reference(range.index)))}));
    Do &test = tests.emplace_back(makeDo(location, range, std::move(body), symbols.newId())).get<Do>();
    // It does not matter which of several iterations gets an element.
    test.isIndependent = test.isPreparation = true;
  }
  return tests;
}

} // namespace

Body testIndexList(Loop loop, const NestAnalysis &nest, const LiveTest &isLive, Region &region) {
  const std::vector<Loop> levels = perfectNest(loop);
  const Changes inNest(loop);
  ExprPtr runs = logical(true);
  for (const Loop level : levels) {
    if (!inNest.isPrecomputable(level->range)) return {};
    runs = binary(Op::And, runs, binary(Op::Greater, tripCount(level->range), integer(0)));
  }
  const auto isParallel = [](const NestAnalysis &analysis, std::size_t depth) {
    return depth < analysis.band.size() && analysis.parallel[depth];
  };
  for (std::size_t depth = 0; depth < levels.size(); ++depth) {
    if (isParallel(nest, depth) || hasFewTrips(levels[depth]->range)) continue;
    const std::optional<IndexList> list =
        indexListOf(levels[depth], levels.back()->body, inNest, region.host);
    if (!list) continue;
    Stmt promised = loop.stmt();
    Stmt &level = depth == 0 ? promised : bodyAtDepth(promised, depth)[0];
    std::ranges::copy(list->arrays, std::back_inserter(level.get<Do>().distinctStores));
    if (!isParallel(analyzeNest(region, Loop(promised), isLive, Privatize::HostArraysToo), depth)) continue;
    return {makeIf(loop.location(), runs, testsOf(*list, levels[depth], region.symbols)),
            std::move(promised)};
  }
  return {};
}

} // namespace f90cuda::regions
