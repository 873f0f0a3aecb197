#include "regions/parallelize/collapse.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

std::vector<Loop> rectangularNest(Loop loop) {
  const Changes changes(loop);
  std::vector<Loop> nest = perfectNest(loop);
  const auto isUnfit = [&](Loop level) {
    return isShort(level.stmt()) || level->mark == Mark::Serial || !hasUnitStep(level->range) ||
           !changes.isPrecomputable(level->range);
  };
  nest.erase(std::ranges::find_if(nest, isUnfit), nest.end());
  return nest;
}

Stmt collapsed(const std::vector<Loop> &nest, Symbols &symbols) {
  const Location &location = nest[0].location();
  const ExprPtr flat = symbols.newScalar("flat", indexType);
  Body body;
  ExprPtr inside = integer(1);
  ExprPtr innermostTrip = flat;
  for (const Loop level : nest | std::views::reverse) {
    const Range &range = level->range;
    ExprPtr trip = binary(Op::Divide, flat, inside);
    if (level != nest[0]) trip = intrinsic(Intrinsic::Mod, indexType, {trip, tripCount(range)});
    body.push_back(makeAssign(location, reference(range.index),
                              convert(range.first + trip * range.step, range.index->type)));
    if (level != nest.back()) innermostTrip = innermostTrip - tripOf(range) * inside;
    inside = inside * tripCount(range);
  }
  const Range &innermost = nest.back()->range;
  const ExprRewriter inFlatTerms = [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Index) return nullptr;
    std::vector<ExprPtr> subscripts;
    for (const ExprPtr &subscript : subscriptsOf(node)) {
      const ExprPtr flattened = simplified(
          substitute(subscript, innermost.index, innermost.first + innermostTrip * innermost.step));
      const bool isSimpler =
          mentions(subscript, innermost.index) &&
          std::ranges::none_of(nest, [&](Loop level) { return mentions(flattened, level.index()); });
      subscripts.push_back(isSimpler ? flattened : rewrite(subscript, inFlatTerms));
    }
    return element(node->args[0], subscripts);
  };
  Body iteration = nest.back()->body;
  rewrite(iteration, inFlatTerms);
  append(body, std::move(iteration));
  return makeDo(location, {flat->variable, integer(0), inside - integer(1), integer(1)}, std::move(body),
                nest.back()->id);
}

} // namespace f90cuda::regions
