#include "transform/distribute.h"

#include "analysis/cost.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/simplify.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// `if (c) do i; s` as `do i; if (c) s`, as deep as the nest is perfect.
Stmt sunk(const Stmt &stmt, const ExprPtr &condition, const Changes &nest, const LiveTest &isLive) {
  const auto isHarmless = [&](const ExprPtr &bound) {
    return !readsArray(bound) && nest.spare(bound) && !contains(bound, [](const Expr &node) {
      return (node.op == Op::Divide && !constantOf(node.args[1])) || node.name.starts_with("mod");
    });
  };
  if (stmt.kind != Kind::Do || isLive(stmt.ranges[0].index) || !constantOf(stmt.ranges[0].step) ||
      !isHarmless(stmt.ranges[0].first) || !isHarmless(stmt.ranges[0].last))
    return conditional(stmt.location, condition, {stmt});
  Stmt loop = stmt;
  loop.body = {stmt.body.size() == 1 ? sunk(stmt.body[0], condition, nest, isLive)
                                     : conditional(stmt.location, condition, stmt.body)};
  return loop;
}

/// Takes apart the IF constructs that hide good loops, where their statements cannot change the condition.
Body withoutOuterIfs(const Verdict &verdict, const Body &body, const Changes &nest, const LiveTest &isLive) {
  Body result;
  for (const Stmt &stmt : body) {
    if (stmt.kind != Kind::If || !hidesBetterLoop(verdict, stmt) || !Changes(stmt).spare(stmt.condition) ||
        contains(Body{stmt},
                 [](const Stmt &inner) { return inner.kind == Kind::Goto || inner.label != 0; })) {
      result.push_back(stmt);
      continue;
    }
    for (const bool taken : {true, false})
      for (const Stmt &inner : withoutOuterIfs(verdict, taken ? stmt.body : stmt.otherwise, nest, isLive))
        result.push_back(sunk(inner, taken ? stmt.condition : logicalNot(stmt.condition), nest, isLive));
  }
  return result;
}

/// Repeats a first part that only sets scalars inside each part that uses them, which saves a kernel and an
/// array.
void sinkPrologue(std::vector<Body> &parts, const Verdict &verdict, const Changes &nest,
                  const LiveTest &isLive) {
  const Body prologue = parts[0];
  const Changes set(prologue);
  const bool isPlain = !contains(prologue, [&](const Stmt &stmt) {
    bool readsStores = false;
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      readsStores = readsStores || contains(expr, [&](const Expr &node) {
                      return node.op == Op::Variable && node.rank > 0 && nest.has(node.variable);
                    });
    });
    return readsStores || (stmt.kind != Kind::Assign && stmt.kind != Kind::If);
  });
  const auto isOwn = [&](const Variable *scalar) {
    return std::ranges::count(verdict.scalars.privates, scalar) != 0 &&
           std::ranges::count(verdict.scalars.keepEntryValue, scalar) == 0 && !isLive(scalar);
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
    while (inner->size() == 1 && inner->front().kind == Kind::Do &&
           set.spare(tripCount(inner->front().ranges[0])) && set.spare(inner->front().ranges[0].first))
      inner = &inner->front().body;
    inner->insert(inner->begin(), prologue.begin(), prologue.end());
  }
}

void expandOverBand(Draft &draft, const Verdict &verdict, const Variable *variable,
                    std::vector<Body> &parts) {
  Variable &array = draft.newVariable(variable->name, variable->type);
  array.shape = Shape::Explicit;
  array.bounds = variable->bounds;
  std::vector<ExprPtr> iteration;
  for (auto level = verdict.band.rbegin(); level != verdict.band.rend(); ++level) {
    const Range &range = (*level)->ranges[0];
    const bool ascends = constantOf(range.step) == 1;
    array.bounds.push_back(ascends ? Bounds{range.first, range.last}
                                   : Bounds{integer(0), tripCount(range) - integer(1)});
    iteration.push_back(ascends ? reference(range.index) : tripOf(range));
  }
  const ExprRewriter widen = [&](const ExprPtr &node) -> ExprPtr {
    if (rootOf(node) != variable) return nullptr;
    std::vector<ExprPtr> subscripts;
    for (std::size_t arg = 1; arg < node->args.size(); ++arg)
      subscripts.push_back(rewrite(node->args[arg], widen));
    subscripts.insert(subscripts.end(), iteration.begin(), iteration.end());
    return element(reference(&array), subscripts);
  };
  for (Body &part : parts) rewrite(part, widen);
}

} // namespace

Stmt wrapInBand(const Verdict &verdict, Body body) {
  for (auto level = verdict.band.rbegin(); level != verdict.band.rend(); ++level) {
    Stmt loop = doLoop((*level)->location, (*level)->ranges[0], std::move(body));
    loop.id = (*level)->id;
    body = {std::move(loop)};
  }
  return body[0];
}

bool hidesBetterLoop(const Verdict &verdict, const Stmt &stmt) {
  double best = 0;
  for (const Stmt *level : verdict.band)
    best = std::max(best, localityOf(level->ranges[0].index, verdict.body()));
  // A band of few iterations cannot fill a GPU, however well it is laid out.
  const bool isNarrow = std::ranges::all_of(verdict.band, [](const Stmt *level) {
    return constantOf(tripCount(level->ranges[0])).value_or(fewIterations) < fewIterations;
  });
  bool found = false;
  walk(stmt, [&](const Stmt &inner) {
    if (inner.kind != Kind::Do ||
        constantOf(tripCount(inner.ranges[0])).value_or(fewIterations) < fewIterations)
      return;
    found = found || isNarrow || (best < 1 && localityOf(inner.ranges[0].index, inner.body) > best);
  });
  return found;
}

Body distribute(Draft &draft, const Verdict &verdict, const LiveTest &isLive) {
  const Changes nest(*verdict.band[0]);
  std::vector<Body> parts;
  bool isOpen = false;
  for (const Stmt &stmt : withoutOuterIfs(verdict, verdict.body(), nest, isLive)) {
    const bool standsAlone = hidesBetterLoop(verdict, stmt);
    if (standsAlone || !isOpen) parts.emplace_back();
    parts.back().push_back(stmt);
    isOpen = !standsAlone;
  }
  const bool isUnchanged =
      parts.size() == 1 && verdict.body().size() == 1 && verdict.body()[0].kind == parts[0][0].kind;
  if (isUnchanged || std::ranges::any_of(parts, jumpsOut) || (parts.size() == 1 && parts[0].size() > 1))
    return {};

  sinkPrologue(parts, verdict, nest, isLive);

  VariableList owned = verdict.scalars.privates;
  owned.insert(owned.end(), verdict.privateArrays.begin(), verdict.privateArrays.end());
  for (const Variable *variable : owned) {
    std::vector<const Body *> users;
    for (const Body &part : parts)
      if (std::ranges::count(variablesIn(part), variable) != 0) users.push_back(&part);
    if (users.size() < 2) continue;
    const bool flows = variable->rank() > 0 || std::ranges::any_of(users, [&](const Body *part) {
                         return scalarFlow(*part).exposed.contains(variable);
                       });
    if (isLive(variable) && variable->rank() == 0 &&
        (flows || !scalarFlow(*users.back()).assigned.contains(variable)))
      return {};
    if (!flows) continue;
    const bool isIndex = contains(verdict.body(), [&](const Stmt &stmt) {
      return stmt.kind == Kind::Do && assignedBy(stmt) == variable;
    });
    const bool isBox = std::ranges::all_of(verdict.band, [&](const Stmt *level) {
      return nest.spare(tripCount(level->ranges[0])) &&
             Changes(draft.body).precomputable(tripCount(level->ranges[0]));
    });
    if (isIndex || !isBox || std::ranges::count(verdict.scalars.keepEntryValue, variable) != 0) return {};
    expandOverBand(draft, verdict, variable, parts);
  }
  Body nests;
  for (Body &part : parts) nests.push_back(wrapInBand(verdict, std::move(part)));
  return nests;
}

} // namespace f90cuda::transform
