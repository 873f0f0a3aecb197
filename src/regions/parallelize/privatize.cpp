#include "regions/parallelize/privatize.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

ExprPtr isLastIteration(const std::vector<Loop> &band) {
  ExprPtr isLast = logical(true);
  for (const Loop loop : band) {
    const Range &range = loop->range;
    const ExprPtr last =
        hasUnitStep(range) ? range.last : range.first + (tripCount(range) - integer(1)) * range.step;
    isLast = binary(Op::And, isLast, binary(Op::Equal, reference(range.index), last));
  }
  return isLast;
}

/// Puts before each store to `copy` the same store to `array`, under `condition`.
void mirrorStores(Body &body, const Variable *copy, const Variable *array, const ExprPtr &condition) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    for (Body &inner : bodiesOf(body[position])) mirrorStores(inner, copy, array, condition);
    if (assignedBy(body[position]) != copy) continue;
    const auto [target, value] = body[position].get<Assign>();
    const Location location = body[position].location;
    const Stmt store = makeAssign(
        location, element(reference(array), {target->args.begin() + 1, target->args.end()}), value);
    body.insert(body.begin() + position++, makeIf(location, condition, {store}));
  }
}

} // namespace

void privatize(const Variable *array, Stmt &loop, const NestAnalysis &nest, Region &region) {
  const Variable *copy =
      &region.symbols.newArray(array->name, array->type, privateBounds(region, array, Loop(loop)));
  for (const Loop level : nest.band) region.symbols.scopesOf(copy).insert(level->id);
  Body &body = bodyAtDepth(loop, nest.band.size());
  substitute(body, array, reference(copy));
  if (!nest.keepLast.contains(array)) return;
  walk(body, [&](const Stmt &stmt) {
    if (assignedBy(stmt) == copy && contains(stmt.get<Assign>().value, isRandomDraw))
      throw Refusal(RefusalCode::RandomNumbers,
                    region.host.quote(array) + " keeps the last iteration's random numbers", stmt.location);
  });
  mirrorStores(body, copy, array, isLastIteration(nest.band));
}

} // namespace f90cuda::regions
