#include "regions/parallelize/privatize.h"

#include "analysis/cost.h"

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

Stmt copyOfAll(const Variable *to, const Variable *from, const std::vector<Bounds> &bounds,
               const Location &location, Symbols &symbols) {
  std::vector<ExprPtr> indices;
  for (std::size_t dimension = 0; dimension < bounds.size(); ++dimension)
    indices.push_back(symbols.newScalar("copied", indexType));
  Stmt nest = makeAssign(location, element(reference(to), indices), element(reference(from), indices));
  for (std::size_t dimension = 0; dimension < bounds.size(); ++dimension) {
    const Range range{indices[dimension]->variable, convert(bounds[dimension].lower, indexType),
                      convert(bounds[dimension].upper, indexType), integer(1)};
    nest = makeDo(location, range, {std::move(nest)}, symbols.newId());
    nest.get<Do>().mark = Mark::Serial;
  }
  return nest;
}

bool isBetterCopied(const Variable *copy, const HostData &data, const Body &body) {
  std::size_t stores = 0;
  walk(body, [&](const Stmt &stmt) { stores += assignedBy(stmt) == copy ? 1 : 0; });
  return stores > mostMirroredStores && data.trust == Trust::Whole && !holds<Goto>(body) &&
         constantOf(sizeOf(data.variable->bounds)).value_or(INT64_MAX) <= largestPrivateArray;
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
  const ExprPtr isLast = isLastIteration(nest.band);
  if (!isBetterCopied(copy, *region.host.find(array), body)) return mirrorStores(body, copy, array, isLast);
  const auto copyIfLast = [&](const Variable *to, const Variable *from) {
    return makeIf(loop.location, isLast, {copyOfAll(to, from, copy->bounds, loop.location, region.symbols)});
  };
  body.insert(body.begin(), copyIfLast(copy, array));
  body.push_back(copyIfLast(array, copy));
}

} // namespace f90cuda::regions
