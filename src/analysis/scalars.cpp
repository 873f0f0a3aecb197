#include "analysis/scalars.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <array>

namespace f90cuda::analysis {

using namespace ir;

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
    } else if (const auto contest = contestOf(stmt); contest && contest->best == variable) {
      if (!contest->companions.empty()) return;
      const bool largest = contest->comparison == Op::Greater || contest->comparison == Op::GreaterEqual;
      updates.push_back(largest ? Combine::Max : Combine::Min);
      takesNaN = takesNaN || contest->takesNaN;
    }
  });
  const auto count = static_cast<int>(updates.size());
  if (count != assignmentsOf(variable, body) || count != readsOf(variable, body)) return std::nullopt;
  return std::ranges::count(updates, updates[0]) == count ? std::optional(updates[0]) : std::nullopt;
}

std::optional<Contest> contestFor(const Variable *variable, const Body &body) {
  if (assignmentsOf(variable, body) != 1 || readsOf(variable, body) != 1) return std::nullopt;
  std::optional<Contest> found;
  walk(body, [&](const Stmt &stmt) {
    if (auto contest = contestOf(stmt); contest && contest->best == variable) found = std::move(contest);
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
  if (stmt.kind == Kind::Do) return binary(Op::Greater, tripCount(stmt.ranges[0]), integer(0));
  return stmt.kind == Kind::If ? stmt.condition : nullptr;
}

/// `body` as far as the flow of scalars goes, if the test comes out as `holds`. A loop that runs does so
/// once.
Body assuming(const Body &body, const ExprPtr &test, bool holds) {
  Body result;
  for (const Stmt &stmt : body) {
    const ExprPtr own = entryTest(stmt);
    if (own && (equal(own, test) || equal(own, logicalNot(test)))) {
      if (stmt.kind == Kind::Do) {
        const Range &range = stmt.ranges[0];
        result.push_back(assignment(stmt.location, reference(range.index), range.first));
      }
      append(result, assuming(holds == equal(own, test) ? stmt.body : stmt.otherwise, test, holds));
    } else {
      Stmt &copy = result.emplace_back(stmt);
      copy.body = assuming(stmt.body, test, holds);
      copy.otherwise = assuming(stmt.otherwise, test, holds);
    }
  }
  return result;
}

/// Tries both outcomes of the tests that `changes` spares and that guard an assignment of the variable.
bool isPrivateCaseByCase(const Variable *variable, const Body &body, const Changes &changes, bool orUntouched,
                         int splitsLeft = 4) {
  if ((orUntouched && !Changes(body).has(variable)) || !scalarFlow(body).exposed.contains(variable))
    return true;
  ExprPtr chosen;
  walk(body, [&](const Stmt &stmt) {
    if (const ExprPtr test = entryTest(stmt);
        !chosen && test && changes.spare(test) && Changes(stmt).has(variable))
      chosen = test;
  });
  return chosen && splitsLeft > 0 && std::ranges::all_of(std::array{true, false}, [&](bool holds) {
           return isPrivateCaseByCase(variable, assuming(body, chosen, holds), changes, orUntouched,
                                      splitsLeft - 1);
         });
}

} // namespace

int readsOf(const Variable *variable, const Body &body) {
  int count = 0;
  walk(body, [&](const Stmt &stmt) {
    forEachRead(stmt, [&](const ExprPtr &read) { count += mentions(read, variable) ? 1 : 0; });
  });
  return count;
}

ScalarRoles classifyScalars(const Body &body, const Changes &nest, const VariableSet &fresh,
                            bool mayReorder) {
  const Changes assigned(body);
  const VariableSet exposed = scalarFlow(body).exposed;
  ScalarRoles roles;
  for (const Variable *variable : variablesIn(body)) {
    if (variable->rank() > 0 || !assigned.has(variable)) continue;
    bool takesNaN = false;
    if (!exposed.contains(variable) || fresh.contains(variable) ||
        isPrivateCaseByCase(variable, body, assigned, false)) {
      roles.privates.push_back(variable);
    } else if (const auto combine = reductionOf(variable, body, takesNaN)) {
      const bool rounds = variable->type.isFloating() && *combine <= Combine::Product;
      if (rounds && !mayReorder)
        roles.carried.push_back(variable);
      else
        roles.reductions.push_back({variable, *combine});
      roles.mustWatchForNaN |= takesNaN;
    } else if (const auto contest = contestFor(variable, body)) {
      roles.contests.push_back(*contest);
      roles.mustWatchForNaN |= contest->takesNaN;
    } else if (isPrivateCaseByCase(variable, body, nest, true)) {
      roles.privates.push_back(variable);
      roles.keepEntryValue.push_back(variable);
    } else {
      roles.carried.push_back(variable);
    }
  }
  for (const Contest &contest : roles.contests)
    for (const Variable *companion : contest.companions) std::erase(roles.privates, companion);
  return roles;
}

} // namespace f90cuda::analysis
