#include "regions/simplify/final_values.h"

#include "analysis/scalars.h"
#include "loops/changes.h"
#include "regions/simplify/dead_code.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The assignments of constants that nothing in the body reads, or follows with another.
Body finalStoresIn(const Body &body) {
  Body stores;
  VariableSet storedLater;
  for (const Stmt &stmt : body | std::views::reverse) {
    const Assign *assign = asScalarAssign(stmt);
    const Variable *scalar = assignedBy(stmt);
    const auto isOtherUse = [&](const Stmt &inner) {
      return assignedBy(inner) == scalar && (!asScalarAssign(inner) || containsExpr(inner, isRandomDraw));
    };
    if (assign && assign->value->op == Op::Constant && !storedLater.contains(scalar) &&
        analysis::readsOf(scalar, body) == 0 && !contains(body, isOtherUse))
      stores.push_back(stmt);
    walk(stmt, [&](const Stmt &inner) { storedLater.insert(assignedBy(inner)); });
  }
  return stores;
}

} // namespace

void sinkFinalValues(Body &body) {
  if (body.empty() || !body.back().is<Do>() || holds<Goto>(body)) return;
  const Changes changes(body);
  const std::vector<Loop> nest = perfectNest(Loop(body.back()));
  ExprPtr hasTrips = logical(true);
  for (const Loop loop : nest)
    hasTrips = binary(Op::And, hasTrips, binary(Op::Greater, tripCount(loop->range), integer(0)));
  if (!changes.isPrecomputable(hasTrips)) return;
  Body &innermost = bodyAtDepth(body.back(), nest.size());
  Body stores = finalStoresIn(innermost);
  if (stores.empty() || stores.size() == innermost.size()) return;
  for (const Stmt &store : stores)
    eraseIf(innermost, [&](const Stmt &stmt) { return assignedBy(stmt) == assignedBy(store); });
  const Location location = stores[0].location;
  body.push_back(makeIf(location, hasTrips, std::move(stores)));
}

} // namespace f90cuda::regions
