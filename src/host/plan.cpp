#include "host/plan.h"

#include "host/hoist.h"
#include "host/plain_copy.h"
#include "host/step.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::host {
using namespace ir;
namespace {

/// A larger variable may be static, and a device may be started for its sake. This is gfortran's smallest
/// default for -fmax-stack-var-size.
constexpr double largeBytes = 32768;

/// Whether the variable is an array, or holds one, in storage of its own that is not on the heap.
bool ownsArrayStorage(const Variable &variable) {
  const bool borrowed = variable.isIndirect() || variable.storage == Storage::Associate ||
                        (variable.storage == Storage::Dummy && !variable.value) ||
                        variable.storage == Storage::Result;
  return !borrowed && variable.type.category != Category::Character &&
         (variable.rank() > 0 || holdsArrays(variable.type)) && noticeFor(reference(&variable), Mode::Read);
}

template <class Item> void addOnce(std::vector<Item> &list, const Item &item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

void append(ScopeEnd &to, const ScopeEnd &more) {
  to.forgotten.insert(to.forgotten.end(), more.forgotten.begin(), more.forgotten.end());
  to.finalized.insert(to.finalized.end(), more.finalized.begin(), more.finalized.end());
}

bool setsCaller(const Step &step) {
  return step.calling.needed || !step.calling.foreignIfPresent.empty() || !step.atEnd.finalized.empty() ||
         std::ranges::any_of(step.reductions,
                             [](const Launch &launch) { return launch.reductionCalls.needed; });
}

/// The statement without the reductions that regions compute for it.
Stmt withoutReductions(Stmt stmt, const std::vector<Launch> &launches) {
  for (const Launch &launch : launches) {
    const ExprPtr &value = launch.region->reduction->value;
    auto unreplaced = -std::ranges::count_if(
        launches, [&](const Launch &other) { return equal(other.region->reduction->value, value); });
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      walk(expr, [&](const ExprPtr &node) { unreplaced += equal(node, value) ? 1 : 0; });
    });
    if (unreplaced > 0) continue;
    const ExprPtr result = makeExpr({.op = Op::Parentheses,
                                     .type = value->type,
                                     .rank = value->rank,
                                     .args = {reference(launch.region->result)}});
    replaceEachExpr(stmt, [&](const ExprPtr &expr) {
      return rewrite(expr, [&](const ExprPtr &node) { return equal(node, value) ? result : nullptr; });
    });
  }
  return stmt;
}

class Planner {
public:
  Planner(const Procedure &procedure, const Survey &survey) : procedure_(procedure), survey_(survey) {}

  Plan plan(const std::vector<LaunchSite> &regions) {
    const bool isMain = procedure_.kind == ProcedureKind::Main;
    plan_.takesToken = survey_.mayOffload(procedure_);
    std::map<int, const Stmt *> byId;
    walk(procedure_.body, [&](const Stmt &stmt) { byId[stmt.id] = &stmt; });
    for (const LaunchSite &region : regions)
      if (region.procedure == &procedure_) addRegion(region, byId.at(region.first), byId.at(region.last));
    planBody(procedure_.body);
    if (!plan_.takesToken) return std::move(plan_);
    std::vector<const Variable *> owned = procedure_.locals;
    std::ranges::copy_if(procedure_.dummies, std::back_inserter(owned),
                         [](auto *dummy) { return dummy && dummy->value; });
    plan_.atEnd = scopeEndOf(owned);
    if (isMain) plan_.atEnd.finalized.clear();
    plan_.entersAtLaunch = !isMain && plan_.atEnd.finalized.empty() &&
                           std::ranges::none_of(plan_.steps | std::views::values, setsCaller);
    if (procedure_.result && !procedure_.result->pointer) {
      std::vector<Access> accesses = effectsOfValues({reference(procedure_.result)}).accesses;
      for (Access &access : accesses) access.mode = Mode::Write;
      plan_.result = noticesFor(accesses, survey_);
    }
    if (procedure_.recursive && plan_.atEnd.empty() && plan_.result.empty())
      planTailCalls(procedure_.body, true);
    return std::move(plan_);
  }

private:
  Effects effectsOfValues(const std::vector<ExprPtr> &values) const {
    return effectsOf(values, survey_.settingOf(procedure_));
  }

  void addRegion(const LaunchSite &region, const Stmt *first, const Stmt *last) {
    std::vector<ExprPtr> addresses;
    for (const Operand &operand : region.operands)
      if (operand.object) addresses.push_back(inquiry(Op::Address, operand.object));
    Launch launch{.region = &region,
                  .first = first,
                  .last = last,
                  .forOperands = noticesFor(effectsOfValues(addresses).accesses, survey_)};
    if (region.reduction) {
      plan_.steps[first].reductions.push_back(std::move(launch));
      return;
    }
    plan_.steps[first].launches.push_back(std::move(launch));
    ++plan_.steps[last].regionsEnded;
  }

  ScopeEnd scopeEndOf(const std::vector<const Variable *> &locals) const {
    ScopeEnd end;
    for (const Variable *local : locals) {
      if (!diesWithScope(*local)) continue;
      if (ownsArrayStorage(*local) && survey_.isExposed(*local)) end.forgotten.push_back(local);
      if (mayFinalize(local->type)) end.finalized.push_back(reference(local));
    }
    return end;
  }

  ScopeEnd scopeEndOf(const Stmt &construct) const {
    if (!survey_.mayOffload(procedure_)) return {};
    ScopeEnd end = scopeEndOf(construct.locals);
    for (const auto &[name, selector] : construct.associations) {
      const bool isTemporary = !isDesignator(*selector) || hasVectorSubscript(pathOf(selector));
      if (isTemporary && (name->rank() > 0 || holdsArrays(name->type)) &&
          noticeFor(reference(name), Mode::Read))
        end.forgotten.push_back(name);
    }
    return end;
  }

  void planBody(const Body &body) {
    for (const Stmt &stmt : body) {
      Step &step = plan_.steps[&stmt];
      // An alternative of a SELECT TYPE repeats the selector, which is evaluated only once.
      if (enclosing_.empty() || enclosing_.back()->kind != Kind::SelectType) planHead(step, stmt);
      planJumps(step, stmt);
      if (isIndivisible(stmt)) continue;
      step.atEnd = scopeEndOf(stmt);
      enclosing_.push_back(&stmt);
      planBody(stmt.body);
      planBody(stmt.otherwise);
      enclosing_.pop_back();
    }
  }

  void planHead(Step &step, const Stmt &stmt) {
    if (step.reductions.empty()) {
      planStep(step, stmt, survey_.effectsOf(stmt), survey_);
    } else {
      const Stmt rest = withoutReductions(stmt, step.reductions);
      planStep(step, rest, effectsOf(rest, survey_.settingOf(procedure_)), survey_);
      for (Launch &launch : step.reductions) planReduction(launch);
    }
    if (!step.calling.needed) return;
    for (const ExprPtr &actual : survey_.effectsOf(stmt).passed) {
      const Variable *root = rootOf(actual);
      const bool inConstruct = std::ranges::any_of(enclosing_, [&](const Stmt *construct) {
        return std::ranges::find(construct->locals, root) != construct->locals.end() ||
               (construct->kind == Kind::Block && construct->associations.empty() &&
                root->storage == Storage::Module);
      });
      if (storageStart(pathOf(actual)) > 0 || !ownsArrayStorage(*root) || isOpenEnded(*root)) continue;
      if (bytesOf(*root) > largeBytes && !inConstruct) addOnce(plan_.declared, root);
      if (bytesOf(*root) <= largeBytes || inConstruct || diesWithScope(*root)) addOnce(step.declared, root);
      // Those that overlap become one object.
      for (const Variable *local : root->equivalenced ? procedure_.locals : std::vector<const Variable *>{})
        if (local->equivalenced && ownsArrayStorage(*local)) addOnce(step.declared, local);
    }
  }

  /// `isLast` says that the procedure ends after `body`.
  void planTailCalls(const Body &body, bool isLast) {
    for (auto stmt = body.rbegin(); stmt != body.rend(); ++stmt) {
      Step &step = plan_.steps[&*stmt];
      const Calling &calling = step.calling;
      const bool isBranch = stmt->kind == Kind::If || stmt->kind == Kind::Select || stmt->kind == Kind::Case;
      if (isBranch || stmt->kind == Kind::Do || stmt->kind == Kind::While) {
        planTailCalls(stmt->body, isLast && isBranch);
        planTailCalls(stmt->otherwise, isLast && isBranch);
      }
      step.leavesFirst =
          isLast && (stmt->kind == Kind::Call || stmt->kind == Kind::Assign) && calling.needed &&
          !calling.foreign && !calling.temporaries && calling.markers.empty() && calling.indirect.empty() &&
          calling.foreignIfScattered.empty() && calling.foreignIfPresent.empty() && calling.held.empty() &&
          step.after.empty() && step.launches.empty() && stmt->jumps.empty();
      if (stmt->kind != Kind::Continue && stmt->kind != Kind::Case)
        isLast = stmt->kind == Kind::Return && !stmt->value;
    }
  }

  void planReduction(Launch &launch) {
    const LaunchSite &region = *launch.region;
    const Stmt original =
        assignment(launch.first->location, reference(region.result), region.reduction->value);
    Step step;
    planStep(step, original, effectsOf(original, survey_.settingOf(procedure_)), survey_);
    launch.forReduction = std::move(step.before);
    launch.forReduction.list = merged(launch.forReduction.list);
    launch.reductionCalls = std::move(step.calling);
  }

  /// Ends the scopes that a jump leaves. If the jump may not be taken, their data is brought back instead.
  void planJumps(Step &step, const Stmt &stmt) {
    const bool conditional = stmt.kind == Kind::Goto ? stmt.value != nullptr : !stmt.jumps.empty();
    for (auto construct = enclosing_.rbegin(); construct != enclosing_.rend() && leaves(stmt, **construct);
         ++construct) {
      const ScopeEnd &end = plan_.steps[*construct].atEnd;
      if (!conditional)
        append(step.leaving, end);
      else if (!end.empty())
        step.calling.makeForeign();
      if (stmt.kind == Kind::Exit && stmt.construct == (*construct)->id) break;
    }
  }

  static bool leaves(const Stmt &jump, const Stmt &construct) {
    if (jump.kind == Kind::Return || jump.kind == Kind::Exit) return true;
    if (jump.kind == Kind::Cycle) return jump.construct != construct.id;
    return std::ranges::any_of(jump.jumps, [&](int label) {
      const auto hasLabel = [&](const Stmt &stmt) { return stmt.label == label; };
      return !contains(construct.body, hasLabel) && !contains(construct.otherwise, hasLabel);
    });
  }

  const Procedure &procedure_;
  const Survey &survey_;
  Plan plan_;
  std::vector<const Stmt *> enclosing_;
};

} // namespace

Plan planProcedure(const Procedure &procedure, const Survey &survey, const std::vector<LaunchSite> &regions) {
  Plan plan = Planner(procedure, survey).plan(regions);
  hoistNotices(plan, procedure, survey);
  choosePlainCopies(plan, procedure, survey);
  return plan;
}

} // namespace f90cuda::host
