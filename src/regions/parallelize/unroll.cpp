#include "regions/parallelize/unroll.h"

#include "analysis/cost.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

Body unrolled(const Body &body, const std::function<bool(Loop)> &wanted) {
  Body result;
  for (const Stmt &stmt : body) {
    const auto *loop = stmt.as<Do>();
    if (!loop || !isShort(stmt) || !constantOf(loop->range.first) || !constantOf(tripCount(loop->range)) ||
        holds<Label>(loop->body) || !wanted(Loop(stmt))) {
      for (Body &inner : bodiesOf(result.emplace_back(stmt))) inner = unrolled(inner, wanted);
      continue;
    }
    const Range &range = loop->range;
    ExprPtr value = range.first;
    for (auto left = constantOf(tripCount(range)).value_or(0); left > 0; --left, value = value + range.step) {
      Body trip = loop->body;
      substitute(trip, range.index, value);
      append(result, unrolled(trip, wanted));
    }
    result.push_back(makeAssign(stmt.location, reference(range.index), convert(value, range.index->type)));
  }
  return result;
}

} // namespace f90cuda::regions
