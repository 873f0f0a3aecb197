#include "regions/parallelize/error_tests.h"

#include "analysis/cost.h"
#include "analysis/scalar_flow.h"
#include "regions/simplify/dead_code.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// The Abandons, the statements that change `needed`, and the constructs around those.
Body slice(const Body &body, const VariableSet &needed) {
  Body result;
  for (Stmt stmt : body) {
    for (Body &inner : bodiesOf(stmt)) inner = slice(inner, needed);
    if (stmt.is<Abandon>() || needed.contains(assignedBy(stmt)) ||
        !std::ranges::all_of(bodiesOf(stmt), std::ranges::empty))
      result.push_back(std::move(stmt));
  }
  return result;
}

/// All that decides whether an iteration abandons.
Body testsIn(Body body) {
  while (!hasAbandon(body.back())) body.pop_back();
  for (VariableSet needed;;) {
    Body tests = slice(body, needed);
    const VariableList used = variablesIn(tests);
    if (used.size() == needed.size()) return tests;
    needed.insert(used.begin(), used.end());
  }
}

bool surelyAbandons(const Body &branch) { return std::ranges::any_of(branch, &Stmt::is<Abandon>); }

Body withoutErrors(const Body &body) {
  Body result;
  for (const Stmt &stmt : body) {
    const auto *choice = stmt.as<If>();
    if (choice && std::ranges::any_of(choice->branches, surelyAbandons))
      append(result, withoutErrors(choice->branch(!surelyAbandons(choice->taken()))));
    else if (!stmt.is<Abandon>())
      for (Body &inner : bodiesOf(result.emplace_back(stmt))) inner = withoutErrors(inner);
  }
  return result;
}

} // namespace

Body testErrorsFirst(const NestAnalysis &nest, const LiveTest &isLive, Region &region) {
  const Changes iteration(nest.body());
  const auto isHostArray = [&](const Variable *variable) {
    return isArray(variable) && region.host.has(variable);
  };
  // In parallel iterations, a load that no store of its own iteration precedes finds the old value.
  if (!hasAbandon(nest.body()) || !nest.isAllParallel() ||
      std::ranges::none_of(iteration.variables(), isHostArray) || holds<Goto>(nest.body()))
    return {};
  Body tests = testsIn(nest.body());
  const Changes own(tests);
  const auto isSet = [&](const Variable *variable) { return iteration.has(variable); };
  const auto isStored = [&](const Variable *variable) {
    return isArray(variable) &&
           (own.has(variable) || has(nest.scattered, variable) || has(nest.privateArrays, variable));
  };
  if (hasLongLoop(tests) || operationsOf(tests) > lightBody ||
      std::ranges::any_of(variablesIn(tests), isStored) ||
      std::ranges::any_of(scalarFlow(tests).exposed, isSet))
    return {};
  for (const Variable *scalar : variablesIn(tests))
    if (own.has(scalar)) substitute(tests, scalar, region.symbols.newScalar(scalar->name, scalar->type));
  Body rest = withoutErrors(nest.body());
  removeDeadCode(rest, isLive);
  if (rest.empty()) return {};
  const Stmt work = nest.around(std::move(rest));
  if (analyzeNest(region, Loop(work), isLive, Privatize::HostArraysToo).lacksParallelism()) return {};
  return {nest.around(std::move(tests)), work};
}

} // namespace f90cuda::regions
