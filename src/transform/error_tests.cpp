#include "transform/error_tests.h"

#include "analysis/cost.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/distribute.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// The Abandons, the statements that change `needed`, and the constructs around those.
Body slice(const Body &body, const VariableSet &needed) {
  Body result;
  for (Stmt stmt : body) {
    stmt.body = slice(stmt.body, needed);
    stmt.otherwise = slice(stmt.otherwise, needed);
    if (stmt.kind == Kind::Abandon || needed.contains(assignedBy(stmt)) || !stmt.body.empty() ||
        !stmt.otherwise.empty())
      result.push_back(std::move(stmt));
  }
  return result;
}

/// All that decides whether an iteration abandons.
Body testsIn(Body body) {
  while (!hasAbandon({body.back()})) body.pop_back();
  for (VariableSet needed;;) {
    Body tests = slice(body, needed);
    const VariableList used = variablesIn(tests);
    if (used.size() == needed.size()) return tests;
    needed.insert(used.begin(), used.end());
  }
}

bool surelyAbandons(const Body &branch) { return std::ranges::count(branch, Kind::Abandon, &Stmt::kind) > 0; }

Body withoutErrors(const Body &body) {
  Body result;
  for (Stmt stmt : body) {
    if (stmt.kind == Kind::If && (surelyAbandons(stmt.body) || surelyAbandons(stmt.otherwise))) {
      append(result, withoutErrors(surelyAbandons(stmt.body) ? stmt.otherwise : stmt.body));
    } else if (stmt.kind != Kind::Abandon) {
      stmt.body = withoutErrors(stmt.body);
      stmt.otherwise = withoutErrors(stmt.otherwise);
      result.push_back(std::move(stmt));
    }
  }
  return result;
}

} // namespace

Body testErrorsFirst(Draft &draft, const Verdict &verdict, const LiveTest &isLive) {
  const Changes nest(*verdict.band[0]);
  const auto isHostArray = [&](const Variable *variable) {
    return variable->rank() > 0 && draft.hostData(variable);
  };
  // In parallel iterations, a load that no store of its own iteration precedes finds the old value.
  if (!hasAbandon(verdict.body()) || std::ranges::count(verdict.parallel, false) != 0 ||
      std::ranges::none_of(nest.variables(), isHostArray) ||
      contains(verdict.body(), [](const Stmt &stmt) { return stmt.kind == Kind::Goto; }))
    return {};
  Body tests = testsIn(verdict.body());
  const Changes own(tests);
  const Changes iteration(verdict.body());
  const auto isSet = [&](const Variable *variable) { return iteration.has(variable); };
  const auto isStored = [&](const Variable *variable) {
    return variable->rank() > 0 &&
           (own.has(variable) || std::ranges::count(verdict.scattered, variable) != 0 ||
            std::ranges::count(verdict.privateArrays, variable) != 0);
  };
  if (hasLongLoop(tests) || operationsOf(tests) > lightBody ||
      std::ranges::any_of(variablesIn(tests), isStored) ||
      std::ranges::any_of(scalarFlow(tests).exposed, isSet))
    return {};
  for (const Variable *scalar : variablesIn(tests))
    if (own.has(scalar))
      replaceVariable(tests, scalar, reference(&draft.newVariable(scalar->name, scalar->type)));
  Body rest = withoutErrors(verdict.body());
  removeDeadCode(rest, isLive);
  if (rest.empty()) return {};
  const Stmt work = wrapInBand(verdict, std::move(rest));
  if (judge(draft, work, isLive, Privatize::HostArraysToo).isPoor()) return {};
  return {wrapInBand(verdict, std::move(tests)), work};
}

} // namespace f90cuda::transform
