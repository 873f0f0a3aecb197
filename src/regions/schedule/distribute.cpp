#include "regions/schedule/distribute.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "analysis/scalar_flow.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// `if (c) do i; s` as `do i; if (c) s`, as deep as the nest is perfect.
Stmt sunk(const Stmt &stmt, const ExprPtr &condition, const Changes &inNest, const LiveTest &isLive) {
  const auto isHarmless = [&](const ExprPtr &bound) {
    return inNest.isPrecomputable(bound) && !contains(bound, [](const Expr &node) {
             return (node.op == Op::Divide && !constantOf(node.args[1])) || infoOf(node).isRemainder;
           });
  };
  const auto *loop = stmt.as<Do>();
  if (!loop || isLive(loop->range.index) || !constantOf(loop->range.step) || !isHarmless(loop->range.first) ||
      !isHarmless(loop->range.last))
    return makeIf(stmt.location, condition, {stmt});
  return withBody(Loop(stmt), {loop->body.size() == 1 ? sunk(loop->body[0], condition, inNest, isLive)
                                                      : makeIf(stmt.location, condition, loop->body)});
}

/// Takes apart the IF constructs that hide good loops, where their statements cannot change the condition.
Body withoutOuterIfs(const Body &body, const NestAnalysis &nest, const Changes &inNest,
                     const LiveTest &isLive) {
  Body result;
  for (const Stmt &stmt : body) {
    const auto *choice = stmt.as<If>();
    if (!choice || !hidesBetterLoop(nest, stmt) || !Changes(stmt).isInvariant(choice->condition) ||
        holds<Goto, Label>(stmt)) {
      result.push_back(stmt);
      continue;
    }
    for (const bool taken : {true, false})
      for (const Stmt &inner : withoutOuterIfs(choice->branch(taken), nest, inNest, isLive))
        result.push_back(
            sunk(inner, taken ? choice->condition : logicalNot(choice->condition), inNest, isLive));
  }
  return result;
}

/// Each statement that hides a better loop becomes a part, and so does each run of other statements.
std::vector<Body> partsOf(const Body &body, const NestAnalysis &nest) {
  std::vector<Body> parts;
  bool isOpen = false;
  for (const Stmt &stmt : body) {
    const bool standsAlone = hidesBetterLoop(nest, stmt);
    if (standsAlone || !isOpen) parts.emplace_back();
    parts.back().push_back(stmt);
    isOpen = !standsAlone;
  }
  return parts;
}

/// Repeats a first part that only sets scalars inside each part that uses them, which saves a kernel and an
/// array.
void sinkPrologue(std::vector<Body> &parts, const ScalarRoles &scalars, const Changes &inNest,
                  const LiveTest &isLive) {
  const Body prologue = parts[0];
  const Changes set(prologue);
  const auto isStoredArray = [&](const Expr &node) {
    return node.op == Op::Variable && node.rank > 0 && inNest.has(node.variable);
  };
  const bool isPlain = !containsExpr(prologue, isStoredArray) &&
                       !contains(prologue, [](const Stmt &stmt) { return !stmt.is<Assign, If>(); });
  const auto isOwn = [&](const Variable *scalar) {
    return has(scalars.privates, scalar) && !has(scalars.keepEntryValue, scalar) && !isLive(scalar);
  };
  if (parts.size() < 2 || !isPlain || !std::ranges::all_of(set.variables(), isOwn)) return;
  const VariableList involved = variablesIn(prologue);
  for (const Body &part : parts | std::views::drop(1))
    if (std::ranges::any_of(involved, [&](const Variable *variable) { return Changes(part).has(variable); }))
      return;
  parts.erase(parts.begin());
  for (Body &part : parts) {
    if (std::ranges::none_of(variablesIn(part), [&](const Variable *variable) { return set.has(variable); }))
      continue;
    Body *inner = &part;
    while (auto *loop = inner->size() == 1 ? inner->front().as<Do>() : nullptr) {
      if (!set.isInvariant(tripCount(loop->range)) || !set.isInvariant(loop->range.first)) break;
      inner = &loop->body;
    }
    inner->insert(inner->begin(), prologue.begin(), prologue.end());
  }
}

/// Whether a loop stores along that dimension, and uses the neighbours of what it stores.
bool hasRecurrenceAlong(int dimension, const std::vector<Access> &accesses) {
  return std::ranges::any_of(accesses, [&](const Access &store) {
    const ExprPtr &stored = store.subscripts()[dimension];
    const auto loop = std::ranges::find_if(store.enclosing, [&](const Enclosing &outer) {
      return outer.loop() && mentions(stored, outer.index());
    });
    return store.write && loop != store.enclosing.end() &&
           std::ranges::any_of(accesses, [&](const Access &other) {
             return std::ranges::count(other.enclosing, *loop) != 0 &&
                    constantOf(simplified(other.subscripts()[dimension] - stored)).value_or(0) != 0;
           });
  });
}

/// The first that threads can share: neither a few components, nor swept in order. Its rank if there is none.
int firstDimensionFor(const Variable *variable, const std::vector<Body> &parts) {
  for (int dimension = 0; dimension < variable->rank(); ++dimension)
    if (constantOf(sizeOf({variable->bounds[dimension]})).value_or(fewestColumns) >= fewestColumns &&
        std::ranges::none_of(parts, [&](const Body &part) {
          return hasRecurrenceAlong(dimension, accessesTo(variable, accessesIn(part)));
        }))
      return dimension;
  return variable->rank();
}

/// Gives the variable a place for each iteration of the band.
void expandOverBand(const Variable *variable, const std::vector<Loop> &band, std::vector<Body> &parts,
                    Symbols &symbols) {
  Variable &array = symbols.newArray(variable->name, variable->type, variable->bounds);
  std::vector<ExprPtr> iteration;
  for (const Loop level : band | std::views::reverse) {
    const Range &range = level->range;
    const bool ascends = constantOf(range.step) == 1;
    array.bounds.push_back(ascends ? Bounds{range.first, range.last}
                                   : Bounds{integer(0), tripCount(range) - integer(1)});
    iteration.push_back(ascends ? reference(range.index) : tripOf(range));
  }
  // Neighbouring threads should be neighbours in memory.
  const int first = firstDimensionFor(variable, parts);
  const auto reordered = [&](auto &items) {
    std::rotate(items.begin(), items.begin() + first, items.begin() + first + 1);
  };
  reordered(array.bounds);
  for (Body &part : parts)
    widen(part, variable, &array, [&](std::vector<ExprPtr> &subscripts) {
      subscripts.insert(subscripts.end(), iteration.begin(), iteration.end());
      reordered(subscripts);
    });
}

bool canExpand(const Variable *variable, const NestAnalysis &nest, const Changes &inNest,
               const Changes &inRegion) {
  const bool isIndex =
      contains(nest.body(), [&](const Stmt &stmt) { return stmt.is<Do>() && assignedBy(stmt) == variable; });
  const bool isBox = std::ranges::all_of(nest.band, [&](Loop level) {
    const ExprPtr trips = tripCount(level->range);
    return inNest.isInvariant(trips) && inRegion.isPrecomputable(trips);
  });
  return !isIndex && isBox && !has(nest.scalars.keepEntryValue, variable);
}

/// Whether the loop stores along memory, and suits neighbouring threads far better than the band does. What
/// the band's own statements use, such as a level's coefficient, does not count.
bool storesAlongMemory(const Do &loop, const NestAnalysis &nest) {
  std::vector<Access> moved = accessesIn(loop.body);
  std::erase_if(moved, [&](const Access &access) {
    return !mentions(access.element, loop.range.index) || has(nest.privateArrays, access.array());
  });
  const double along = localityOf(loop.range.index, moved);
  return along >= 1 && std::ranges::any_of(moved, &Access::write) &&
         std::ranges::all_of(nest.band,
                             [&](Loop level) { return 2 * localityOf(level.index(), moved) < along; });
}

} // namespace

bool hidesBetterLoop(const NestAnalysis &nest, const Stmt &stmt) {
  if (!hasLoop(stmt)) return false;
  const std::vector<Access> accesses = accessesIn(nest.body());
  double best = 0;
  for (const Loop level : nest.band) best = std::max(best, localityOf(level.index(), accesses));
  // A band of few iterations cannot fill a GPU, however well it is laid out.
  const bool isNarrow = std::ranges::all_of(nest.band, [](Loop level) { return hasFewTrips(level->range); });
  return contains(stmt, [&](const Stmt &inner) {
    const auto *loop = inner.as<Do>();
    return loop && loop->mark != Mark::Serial && !hasFewTrips(loop->range) &&
           (isNarrow ||
            (best < 1 ? localityOf(loop->range.index, loop->body) > best : storesAlongMemory(*loop, nest)));
  });
}

Body distribute(const NestAnalysis &nest, const LiveTest &isLive, Region &region) {
  const Changes inNest(nest.band[0]);
  std::vector<Body> parts = partsOf(withoutOuterIfs(nest.body(), nest, inNest, isLive), nest);
  const bool isUnchanged =
      parts.size() == 1 && nest.body().size() == 1 && nest.body()[0].node.index() == parts[0][0].node.index();
  if (isUnchanged || std::ranges::any_of(parts, jumpsOut) || (parts.size() == 1 && parts[0].size() > 1))
    return {};

  sinkPrologue(parts, nest.scalars, inNest, isLive);

  VariableList owned = nest.scalars.privates;
  owned.insert(owned.end(), nest.privateArrays.begin(), nest.privateArrays.end());
  for (const Variable *variable : owned) {
    std::vector<const Body *> users;
    for (const Body &part : parts)
      if (has(variablesIn(part), variable)) users.push_back(&part);
    if (users.size() < 2) continue;
    const bool flows = isArray(variable) || std::ranges::any_of(users, [&](const Body *part) {
                         return scalarFlow(*part).exposed.contains(variable);
                       });
    if (isLive(variable) && isScalar(variable) &&
        (flows || !scalarFlow(*users.back()).assigned.contains(variable)))
      return {};
    if (!flows) continue;
    if (!canExpand(variable, nest, inNest, Changes(region.body))) return {};
    expandOverBand(variable, nest.band, parts, region.symbols);
  }
  Body nests;
  for (Body &part : parts) nests.push_back(nest.around(std::move(part)));
  return nests;
}

} // namespace f90cuda::regions
