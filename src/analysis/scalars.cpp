#include "analysis/scalars.h"

#include "analysis/scalar_flow.h"

#include <algorithm>
#include <array>

namespace f90cuda::analysis {

using namespace loops;

namespace {

int assignmentsOf(const Variable *variable, const Body &body) {
  int count = 0;
  walk(body, [&](const Stmt &stmt) { count += assignedBy(stmt) == variable ? 1 : 0; });
  return count;
}

/// The one operation by which all statements that touch `variable` update it.
std::optional<Combine> reductionOf(const Variable *variable, const Body &body, bool &takesNaN) {
  std::vector<Combine> updates;
  walk(body, [&](const Stmt &stmt) {
    if (const auto combine = assignedBy(stmt) == variable ? updateOf(stmt) : std::nullopt) {
      updates.push_back(*combine);
    } else if (const auto argMax = argMaxOf(stmt); argMax && argMax->best == variable) {
      if (!argMax->companions.empty()) return;
      const bool largest = argMax->comparison == Op::Greater || argMax->comparison == Op::GreaterEqual;
      updates.push_back(largest ? Combine::Max : Combine::Min);
      takesNaN = takesNaN || argMax->takesNaN;
    }
  });
  const auto count = static_cast<int>(updates.size());
  if (count != assignmentsOf(variable, body) || count != readsOf(variable, body)) return std::nullopt;
  return std::ranges::count(updates, updates[0]) == count ? std::optional(updates[0]) : std::nullopt;
}

std::optional<ArgMax> argMaxFor(const Variable *variable, const Body &body) {
  if (assignmentsOf(variable, body) != 1 || readsOf(variable, body) != 1) return std::nullopt;
  std::optional<ArgMax> found;
  walk(body, [&](const Stmt &stmt) {
    if (auto argMax = argMaxOf(stmt); argMax && argMax->best == variable) found = std::move(argMax);
  });
  const auto isOnlyStored = [&](const Variable *companion) {
    return assignmentsOf(companion, body) == 1 && readsOf(companion, body) == 0;
  };
  return found && !found->companions.empty() && std::ranges::all_of(found->companions, isOnlyStored)
             ? found
             : std::nullopt;
}

/// What decides whether the body of an If or a Do runs. Null for other statements.
ExprPtr entryTest(const Stmt &stmt) {
  if (const auto *loop = stmt.as<Do>()) return binary(Op::Greater, tripCount(loop->range), integer(0));
  return stmt.is<If>() ? stmt.get<If>().condition : nullptr;
}

/// `body` as far as the flow of scalars goes, if the test comes out as `holds`. A loop that runs does so
/// once.
Body assuming(const Body &body, const ExprPtr &test, bool holds) {
  Body result;
  for (const Stmt &stmt : body) {
    const ExprPtr own = entryTest(stmt);
    if (!own || (!equal(own, test) && !equal(own, logicalNot(test)))) {
      for (Body &inner : bodiesOf(result.emplace_back(stmt))) inner = assuming(inner, test, holds);
      continue;
    }
    const bool isEntered = holds == equal(own, test);
    if (const auto *loop = stmt.as<Do>()) {
      result.push_back(makeAssign(stmt.location, reference(loop->range.index), loop->range.first));
      if (isEntered) append(result, assuming(loop->body, test, holds));
    } else {
      append(result, assuming(stmt.get<If>().branch(isEntered), test, holds));
    }
  }
  return result;
}

/// Tries both outcomes of the tests that are invariant under `changes` and that guard an assignment of the
/// variable.
bool isPrivateCaseByCase(const Variable *variable, const Body &body, const Changes &changes, bool orUntouched,
                         int splitsLeft = 4) {
  if ((orUntouched && !Changes(body).has(variable)) || !scalarFlow(body).exposed.contains(variable))
    return true;
  ExprPtr chosen;
  walk(body, [&](const Stmt &stmt) {
    if (const ExprPtr test = entryTest(stmt);
        !chosen && test && changes.isInvariant(test) && Changes(stmt).has(variable))
      chosen = test;
  });
  return chosen && splitsLeft > 0 && std::ranges::all_of(std::array{true, false}, [&](bool holds) {
           return isPrivateCaseByCase(variable, assuming(body, chosen, holds), changes, orUntouched,
                                      splitsLeft - 1);
         });
}

/// Whatever the options are. Such a scalar is meant to be carried.
bool feedsItself(const Variable *scalar, const Body &body, const Changes &region) {
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    if (const auto *choice = stmt.as<If>(); choice && region.isPrecomputable(choice->condition)) return false;
    if (const Assign *assign = asScalarAssign(stmt))
      return assign->target->variable == scalar && mentions(assign->value, scalar);
    return std::ranges::any_of(bodiesOf(stmt),
                               [&](const Body &inner) { return feedsItself(scalar, inner, region); });
  });
}

ExprPtr isPrivateWhen(const Variable *scalar, const Body &body, const Changes &region, int &splitsLeft) {
  if (!Changes(body).has(scalar)) return logical(false);
  if (!scalarFlow(body).exposed.contains(scalar)) return logical(true);
  ExprPtr chosen;
  walk(body, [&](const Stmt &stmt) {
    const auto *choice = stmt.as<If>();
    if (!chosen && choice && region.isPrecomputable(choice->condition) && Changes(stmt).has(scalar))
      chosen = choice->condition;
  });
  if (!chosen || --splitsLeft < 0) return logical(false);
  ExprPtr any = logical(false);
  for (const bool holds : {true, false})
    any = binary(Op::Or, any,
                 binary(Op::And, holds ? chosen : logicalNot(chosen),
                        isPrivateWhen(scalar, assuming(body, chosen, holds), region, splitsLeft)));
  return any;
}

} // namespace

ExprPtr isPrivateWhen(const Variable *scalar, const Body &body, const Changes &region) {
  int splitsLeft = 12;
  return feedsItself(scalar, body, region) ? logical(false) : isPrivateWhen(scalar, body, region, splitsLeft);
}

int readsOf(const Variable *variable, Statements body) {
  int count = 0;
  walk(body, [&](const Stmt &stmt) {
    forEachRead(stmt, [&](const ExprPtr &read) { count += mentions(read, variable) ? 1 : 0; });
  });
  return count;
}

ScalarRoles classifyScalars(const Body &body, const Changes &nest, const VariableSet &locals,
                            bool mayReorder) {
  const Changes assigned(body);
  const VariableSet exposed = scalarFlow(body).exposed;
  ScalarRoles roles;
  for (const Variable *variable : variablesIn(body)) {
    if (variable->rank() > 0 || !assigned.has(variable)) continue;
    bool takesNaN = false;
    if (!exposed.contains(variable) || locals.contains(variable) ||
        isPrivateCaseByCase(variable, body, assigned, false)) {
      roles.privates.push_back(variable);
    } else if (const auto combine = reductionOf(variable, body, takesNaN)) {
      const bool rounds = variable->type.isFloating() && *combine <= Combine::Product;
      if (rounds && !mayReorder)
        roles.carried.push_back(variable);
      else
        roles.reductions.push_back({variable, *combine});
      roles.mustWatchForNaN |= takesNaN;
    } else if (const auto argMax = argMaxFor(variable, body)) {
      roles.argMaxes.push_back(*argMax);
      roles.mustWatchForNaN |= argMax->takesNaN;
    } else if (isPrivateCaseByCase(variable, body, nest, true)) {
      roles.privates.push_back(variable);
      roles.keepEntryValue.push_back(variable);
    } else {
      roles.carried.push_back(variable);
    }
  }
  for (const ArgMax &argMax : roles.argMaxes)
    for (const Variable *companion : argMax.companions) std::erase(roles.privates, companion);
  return roles;
}

} // namespace f90cuda::analysis
