#include "transform/simplify.h"

#include "analysis/accesses.h"
#include "analysis/dependence.h"
#include "analysis/updates.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/walk.h"
#include "transform/structure_jumps.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using analysis::Changes;

namespace {

using Known = std::map<const Variable *, ExprPtr>;

enum class Substitutes : std::uint8_t { WithoutElements, Any };

constexpr int largestSubstitute = 60;
constexpr int mostRoundsOfPeeks = 3;

ExprPtr substituted(const ExprPtr &expr, const Known &known, Substitutes allowed) {
  if (!expr) return nullptr;
  if (expr->op == Op::Variable) {
    const auto found = known.find(expr->variable);
    const bool isUsable =
        found != known.end() && (allowed == Substitutes::Any || !analysis::readsArray(found->second));
    return isUsable ? found->second : expr;
  }
  std::vector<ExprPtr> args;
  for (const ExprPtr &arg : expr->args) args.push_back(substituted(arg, known, allowed));
  if (args == expr->args) return expr;
  if (std::ranges::all_of(args, [](const ExprPtr &arg) { return constantOf(arg).has_value(); })) {
    if (expr->op == Op::Parentheses) return args[0];
    if (expr->op == Op::Not) return logicalNot(args[0]);
    if (expr->op == Op::Convert) return convert(args[0], expr->type);
    if (expr->op >= Op::Add && expr->op <= Op::Or) return binary(expr->op, args[0], args[1]);
    if (expr->name == "max") return maximum(args[0], args[1]);
  }
  return withArgs(*expr, std::move(args));
}

void forget(Known &known, const Changes &changes) {
  std::erase_if(known,
                [&](const auto &entry) { return changes.has(entry.first) || !changes.spare(entry.second); });
}

/// Replaces integer and logical scalars by the expressions that they were last given.
void substituteScalars(Body &body, Known known, Substitutes allowed = Substitutes::WithoutElements) {
  for (Stmt &stmt : body) {
    if (stmt.label != 0) forget(known, Changes(body));
    const Changes changes(stmt);
    if (stmt.kind == Kind::While) forget(known, changes);
    replaceEachExpr(stmt, [&](const ExprPtr &expr) {
      return &expr == &stmt.target && expr->op == Op::Variable ? expr : substituted(expr, known, allowed);
    });
    if (stmt.kind == Kind::Do) forget(known, changes);
    substituteScalars(stmt.body, known, allowed);
    substituteScalars(stmt.otherwise, known, allowed);
    forget(known, changes);
    if (stmt.kind != Kind::Assign || stmt.target->op != Op::Variable || stmt.target->type.isFloating())
      continue;
    int size = 0;
    walk(stmt.value, [&](const ExprPtr &) { ++size; });
    if (size > largestSubstitute || !changes.spare(stmt.value)) continue;
    // Two scalars that hold the same element become one, so that equal subscripts look equal.
    const auto twin =
        std::ranges::find_if(known, [&](const auto &entry) { return equal(entry.second, stmt.value); });
    const bool isCopy =
        twin != known.end() && allowed != Substitutes::Any && analysis::readsArray(stmt.value);
    known[stmt.target->variable] = isCopy ? reference(twin->first) : stmt.value;
  }
}

/// `s = merge(e, s, c)` as `if (c) s = e`, the form in which reductions are known.
void spellAsIf(Stmt &stmt) {
  if (stmt.kind != Kind::Assign || stmt.target->op != Op::Variable || stmt.value->name != "merge") return;
  const std::vector<ExprPtr> &args = stmt.value->args;
  const bool keepsIfTrue = equal(args[0], stmt.target);
  if (keepsIfTrue || equal(args[1], stmt.target))
    stmt = conditional(stmt.location, keepsIfTrue ? logicalNot(args[2]) : args[2],
                       {assignment(stmt.location, stmt.target, args[keepsIfTrue ? 1 : 0])});
}

/// How much each iteration adds to an integer that it only ever steps, unconditionally.
ExprPtr inductionStep(const Variable *variable, const Stmt &loop) {
  if (!variable->type.isInteger() || variable->rank() > 0) return nullptr;
  const Changes changes(loop);
  ExprPtr total;
  for (const Stmt &stmt : loop.body) {
    if (!Changes(stmt).has(variable)) continue;
    if (analysis::updateOf(stmt) != analysis::Combine::Sum) return nullptr;
    const ExprPtr step = analysis::incrementOf(stmt);
    if (!changes.precomputable(step)) return nullptr;
    total = total ? total + step : step;
  }
  return total;
}

void replaceInductions(Draft &draft, Body &body) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    replaceInductions(draft, body[position].body);
    replaceInductions(draft, body[position].otherwise);
    Stmt &loop = body[position];
    if (loop.kind != Kind::Do ||
        contains(loop.body, [](const Stmt &stmt) { return stmt.kind == Kind::Goto; }))
      continue;
    const Range &range = loop.ranges[0];
    if (!Changes(loop).precomputable(range.first + range.last + range.step)) continue;
    Body after;
    for (const Variable *counter : analysis::variablesIn(loop.body)) {
      const ExprPtr step = inductionStep(counter, loop);
      if (!step) continue;
      const ExprPtr entry = reference(counter);
      const ExprPtr own = reference(&draft.newVariable(counter->name, counter->type));
      replaceVariable(loop.body, counter, own);
      loop.body.insert(loop.body.begin(),
                       assignment(loop.location, own, entry + convert(tripOf(range) * step, own->type)));
      after.push_back(assignment(loop.location, entry, entry + convert(tripCount(range) * step, own->type)));
    }
    body.insert(body.begin() + position + 1, after.begin(), after.end());
  }
}

/// The launcher cannot check a subscript of a dummy whose declaration may lie. So it reads such an element
/// only if the loops around the access run. False if it cannot know that.
bool requireReached(Draft &draft, const analysis::Access &access, const Changes &changes) {
  if (draft.hostData(access.array())->trust <= Trust::True) return true;
  ExprPtr runs = logical(true);
  for (const analysis::Guard &guard : access.guards)
    runs = binary(Op::And, runs, binary(Op::Greater, tripCount(guard.stmt->ranges[0]), integer(0)));
  if (!changes.precomputable(runs) || constantOf(runs) == 0) return false;
  draft.require(runs);
  return true;
}

/// Has the launcher read integer and logical elements that never change, such as bounds kept in an array.
bool peekAtElements(Draft &draft) {
  const Changes changes(draft.body);
  const std::size_t before = draft.peeks.size();
  for (const analysis::Access &access : analysis::accessesIn(draft.body)) {
    const auto all = [&](const auto &test) { return std::ranges::all_of(access.subscripts(), test); };
    if (access.element->type.isFloating() || !draft.hostData(access.array()) || changes.has(access.array()) ||
        !all([&](const ExprPtr &subscript) { return changes.precomputable(subscript); }))
      continue;
    const bool isFixed = all([](const ExprPtr &subscript) { return constantOf(subscript).has_value(); });
    if (std::ranges::any_of(draft.peeks, [&](const Stmt &old) { return equal(old.value, access.element); }) ||
        !(isFixed || (access.isUnconditional() && requireReached(draft, access, changes))))
      continue;
    const Variable &scalar =
        draft.newVariable(access.array()->name + "Element", access.element->type, Storage::Dummy);
    draft.peeks.push_back(assignment(access.stmt->location, reference(&scalar), access.element));
  }
  rewrite(draft.body, [&](const ExprPtr &node) {
    const auto peek =
        std::ranges::find_if(draft.peeks, [&](const Stmt &stmt) { return equal(stmt.value, node); });
    return peek == draft.peeks.end() ? nullptr : peek->target;
  });
  return draft.peeks.size() > before;
}

bool isAbandon(const Body &body) { return body.size() == 1 && body[0].kind == Kind::Abandon; }

/// Resolves the declarations of temporaries, constant conditions, and the Abandons that the launcher can
/// foresee.
void settle(Draft &draft, Body &body, const Changes &changes, const ExprPtr &reached) {
  Body result;
  for (Stmt &stmt : body) {
    if (stmt.kind == Kind::Allocate && !stmt.locals.empty()) {
      auto &array = const_cast<Variable &>(*stmt.locals[0]); // The draft made it.
      for (std::size_t dimension = 0; dimension < stmt.reads.size(); ++dimension) {
        if (!changes.precomputable(stmt.reads[dimension]))
          throw Refusal("the size of the temporary '" + array.name + "' changes as it runs");
        array.bounds[dimension].upper = stmt.reads[dimension];
      }
      continue;
    }
    if (stmt.kind == Kind::Abandon && !stmt.reads.empty())
      throw Refusal(std::get<std::string>(stmt.reads[0]->value));
    if (stmt.kind != Kind::If || !changes.precomputable(stmt.condition)) {
      settle(draft, stmt.body, changes, reached);
      settle(draft, stmt.otherwise, changes, reached);
      result.push_back(std::move(stmt));
      continue;
    }
    std::optional<bool> outcome;
    if (const auto known = constantOf(stmt.condition)) outcome = *known != 0;
    for (const bool taken : {true, false}) {
      Body &branch = taken ? stmt.body : stmt.otherwise;
      const ExprPtr here = binary(Op::And, reached, taken ? stmt.condition : logicalNot(stmt.condition));
      if (outcome == !taken) continue;
      if (isAbandon(branch)) {
        if (constantOf(here) == 1 && !branch[0].reads.empty())
          throw Refusal(std::get<std::string>(branch[0].reads[0]->value));
        draft.require(logicalNot(here));
        draft.doubtful |= !branch[0].reads.empty();
        branch.clear();
        if (!outcome) outcome = !taken;
      }
      settle(draft, branch, changes, here);
    }
    if (outcome)
      append(result, std::move(*outcome ? stmt.body : stmt.otherwise));
    else
      result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

bool removeUnread(Body &body, const std::function<bool(const Variable *)> &isNeeded) {
  bool removed = false;
  for (Stmt &stmt : body) {
    removed = removeUnread(stmt.body, isNeeded) || removed;
    removed = removeUnread(stmt.otherwise, isNeeded) || removed;
  }
  return std::erase_if(body,
                       [&](const Stmt &stmt) {
                         bool draws = false;
                         forEachExpr(stmt, [&](const ExprPtr &expr) {
                           draws = draws || contains(expr, analysis::isRandomDraw);
                         });
                         if (draws || !stmt.body.empty() || !stmt.otherwise.empty()) return false;
                         const Variable *assigned = analysis::assignedBy(stmt);
                         return stmt.kind == Kind::If ||
                                (assigned && assigned->rank() == 0 && !isNeeded(assigned));
                       }) > 0 ||
         removed;
}

/// A static local may become a temporary only if no call reads what an earlier one left in it.
void checkIsScratch(Draft &draft, const Variable *array) {
  const std::vector<analysis::Access> uses = analysis::accessesTo(array, analysis::accessesIn(draft.body));
  if (uses.empty()) return;
  const Stmt *scope = nullptr;
  for (const analysis::Guard &guard : uses[0].guards)
    if (draft.isFresh(array, *guard.stmt)) scope = guard.stmt;
  const Changes region(draft.body);
  const analysis::Independence own =
      analysis::privacy(array, scope ? scope->body : draft.body, false, region, region);
  if (!own.holds || std::ranges::all_of(uses, &analysis::Access::write))
    throw Refusal("'" + array->name + "' is so large that gfortran keeps it from one call to the next");
  for (const ExprPtr &condition : own.conditions) draft.require(condition);
}

/// Trips are counted in 64 bits, which a strided loop of that kind can overflow.
void requireCountableTrips(Draft &draft) {
  constexpr std::int64_t farthest = std::int64_t{1} << 61;
  const Changes changes(draft.body);
  walk(draft.body, [&](const Stmt &loop) {
    if (loop.kind != Kind::Do) return;
    const Range &range = loop.ranges[0];
    if (!draft.hostData(range.index) || range.index->type != indexType ||
        std::abs(constantOf(range.step).value_or(0)) == 1)
      return;
    for (const ExprPtr &bound : {range.first, range.last, range.step})
      if (changes.precomputable(bound))
        draft.require(binary(Op::And, binary(Op::Less, bound, integer(farthest)),
                             binary(Op::Greater, bound, integer(-farthest))));
  });
}

} // namespace

ExprPtr tripOf(const Range &range) {
  const ExprPtr index = convert(reference(range.index), indexType);
  if (constantOf(range.step) == -1) return range.first - index;
  return binary(Op::Divide, index - range.first, range.step);
}

ExprPtr replaceVariable(const ExprPtr &expr, const Variable *old, const ExprPtr &replacement) {
  return rewrite(expr, [&](const ExprPtr &node) {
    return node->op == Op::Variable && node->variable == old ? convert(replacement, node->type) : nullptr;
  });
}

void replaceVariable(Body &body, const Variable *old, const ExprPtr &replacement) {
  modify(body, [&](Stmt &stmt) {
    replaceEachExpr(stmt, [&](const ExprPtr &expr) { return replaceVariable(expr, old, replacement); });
    if (stmt.kind == Kind::Do && stmt.ranges[0].index == old) stmt.ranges[0].index = replacement->variable;
  });
}

void removeDeadCode(Body &body, const std::function<bool(const Variable *)> &isNeeded) {
  for (bool removed = true; removed;) {
    analysis::VariableSet read;
    walk(body, [&](const Stmt &stmt) {
      analysis::forEachRead(stmt, [&](const ExprPtr &expr) {
        walk(expr, [&](const ExprPtr &node) { read.insert(node->variable); });
      });
    });
    removed = removeUnread(
        body, [&](const Variable *variable) { return read.contains(variable) || isNeeded(variable); });
  }
}

Body withScalarsSpelledOut(Body body) {
  substituteScalars(body, {}, Substitutes::Any);
  return body;
}

void simplify(Draft &draft) {
  modify(draft.body, spellAsIf);
  structureJumps(draft.body);
  for (int round = 0; round == 0 || (round <= mostRoundsOfPeeks && peekAtElements(draft)); ++round)
    substituteScalars(draft.body, {});
  replaceInductions(draft, draft.body);
  substituteScalars(draft.body, {});
  settle(draft, draft.body, Changes(draft.body), logical(true));
  removeDeadCode(draft.body, [&](const Variable *variable) { return draft.isLiveAfter(variable); });
  structureJumps(draft.body);
  for (const Variable *array : draft.staticLocals) checkIsScratch(draft, array);
  requireCountableTrips(draft);
  draft.speculates = analysis::hasAbandon(draft.body);
}

} // namespace f90cuda::transform
