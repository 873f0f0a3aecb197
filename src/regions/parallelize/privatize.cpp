#include "regions/parallelize/privatize.h"

#include "analysis/cost.h"
#include "analysis/privacy.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

ExprPtr isLastTrip(const Range &range) {
  const ExprPtr last =
      hasUnitStep(range) ? range.last : range.first + (tripCount(range) - integer(1)) * range.step;
  return binary(Op::Equal, reference(range.index), last);
}

ExprPtr isLastIteration(const std::vector<Loop> &band) {
  ExprPtr isLast = logical(true);
  for (const Loop loop : band) isLast = binary(Op::And, isLast, isLastTrip(loop->range));
  return isLast;
}

/// Whether no later trip of a loop around the store makes it again, at the same elements. A store that waits
/// for that leaves the loop free to be parallel too.
ExprPtr isNotRepeated(const Access &store) {
  ExprPtr isLast = logical(true);
  for (auto outer = store.enclosing.begin(); outer != store.enclosing.end(); ++outer) {
    if (!outer->loop() || isShort(*outer->stmt)) continue;
    Access inner = store;
    inner.enclosing.assign(outer + 1, store.enclosing.end());
    const Changes changes(*outer->stmt);
    if (changes.isInvariant(outer->loop()->range) && isUniform(inner, changes))
      isLast = binary(Op::And, isLast, isLastTrip(outer->loop()->range));
  }
  return isLast;
}

/// `body`, with a store to `array` before each of the stores that have a condition.
Body withMirroredStores(const Body &body, const Variable *array,
                        const std::map<const Stmt *, ExprPtr> &conditions) {
  Body result;
  for (const Stmt &stmt : body) {
    if (const auto condition = conditions.find(&stmt); condition != conditions.end()) {
      const auto &[target, value] = stmt.get<Assign>();
      const ExprPtr mirror = element(reference(array), {target->args.begin() + 1, target->args.end()});
      result.push_back(makeIf(stmt.location, condition->second, {makeAssign(stmt.location, mirror, value)}));
    }
    const std::span<Body> copies = bodiesOf(result.emplace_back(stmt));
    for (std::size_t inner = 0; inner < copies.size(); ++inner)
      copies[inner] = withMirroredStores(bodiesOf(stmt)[inner], array, conditions);
  }
  return result;
}

void mirrorStores(Body &body, const Variable *copy, const Variable *array, const ExprPtr &isLast) {
  std::map<const Stmt *, ExprPtr> conditions;
  for (const Access &access : accessesTo(copy, accessesIn(body)))
    if (access.write && !access.implied)
      conditions[access.stmt] = binary(Op::And, isLast, isNotRepeated(access));
  body = withMirroredStores(body, array, conditions);
}

Stmt copyOfAll(const Variable *to, const Variable *from, const std::vector<Bounds> &bounds,
               const Location &location, Symbols &symbols) {
  std::vector<ExprPtr> indices(bounds.size());
  for (ExprPtr &index : indices) index = symbols.newScalar("copied", indexType);
  Stmt nest = makeAssign(location, element(reference(to), indices), element(reference(from), indices));
  for (std::size_t dimension = 0; dimension < bounds.size(); ++dimension) {
    const Range range{indices[dimension]->variable, convert(bounds[dimension].lower, indexType),
                      convert(bounds[dimension].upper, indexType), integer(1)};
    nest = makeDo(location, range, {std::move(nest)}, symbols.newId());
    nest.get<Do>().mark = Mark::Incidental;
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
