#include "host/plan/procedure_plan.h"

#include "facts/array_temporaries.h"
#include "facts/type_properties.h"
#include "host/plan/hoist.h"
#include "host/plan/loop_limits.h"
#include "host/plan/plain_copy.h"
#include "host/plan/results.h"
#include "host/plan/statement_planner.h"
#include "host/plan/threaded.h"
#include "host/plan/unset_handles.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

/// A larger variable may be static, and a device may be started for its sake. This is gfortran's smallest
/// default for -fmax-stack-var-size.
constexpr double largeBytes = 32768;

/// gfortran's optimiser takes a time that is quadratic in a procedure's branches. With more calls than this
/// outside loops, a call of the runtime for each is the lesser cost.
constexpr std::size_t mostTestedCalls = 200;

/// Whether the variable is an array, or holds one, in storage of its own that is not on the heap.
bool ownsArrayStorage(const Variable &variable) {
  const bool borrowed = variable.isIndirect() || variable.storage == Storage::Associate ||
                        (variable.storage == Storage::Dummy && !variable.value) ||
                        variable.storage == Storage::Result;
  return !borrowed && variable.type.category != Category::Character &&
         (variable.rank() > 0 || holdsArrays(variable.type)) &&
         noticeFor(reference(&variable), AccessMode::Read);
}

template <class Item> void addOnce(std::vector<Item> &list, const Item &item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

void append(ScopeEnd &to, const ScopeEnd &more) {
  to.forgotten.insert(to.forgotten.end(), more.forgotten.begin(), more.forgotten.end());
  to.finalized.insert(to.finalized.end(), more.finalized.begin(), more.finalized.end());
}

bool setsCaller(const StatementPlan &planned) {
  return planned.calling.needed || !planned.calling.foreignIfPresent.empty() ||
         !planned.atEnd.finalized.empty() ||
         std::ranges::any_of(planned.reductions,
                             [](const LaunchGuard &launch) { return launch.reduction.calling.needed; });
}

/// The statement without the reductions that regions compute for it.
Stmt withoutReductions(Stmt stmt, const std::vector<LaunchGuard> &launches) {
  for (const LaunchGuard &launch : launches) {
    const ExprPtr &value = launch.region->reduction->value;
    auto unreplaced = -std::ranges::count_if(
        launches, [&](const LaunchGuard &other) { return equal(other.region->reduction->value, value); });
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      walk(expr, [&](const ExprPtr &node) { unreplaced += equal(node, value) ? 1 : 0; });
    });
    if (unreplaced > 0) continue;
    ExprPtr result = reference(launch.region->result);
    if (!launch.region->result->allocatable)
      result = makeExpr({.op = Op::Parentheses, .type = value->type, .rank = value->rank, .args = {result}});
    replaceEachExpr(stmt, [&](const ExprPtr &expr) {
      return rewrite(expr, [&](const ExprPtr &node) { return equal(node, value) ? result : nullptr; });
    });
  }
  return stmt;
}

class ProcedurePlanner {
public:
  ProcedurePlanner(const Procedure &procedure, const FileSummary &file)
      : procedure_(procedure), file_(file) {}

  /// Regions that start at a `hidden` statement are left out.
  ProcedurePlan plan(const std::vector<LaunchSite> &regions, const std::set<int> &hidden) {
    const bool isMain = procedure_.kind == ProcedureKind::Main;
    plan_.takesToken = file_.mayOffload(procedure_);
    std::map<int, const Stmt *> byId;
    walk(procedure_.body, [&](const Stmt &stmt) { byId[stmt.id] = &stmt; });
    for (const LaunchSite &region : regions)
      if (region.procedure == &procedure_ && !hidden.contains(region.first))
        addRegion(region, byId.at(region.first), byId.at(region.last));
    planBody(procedure_.body);
    if (callsOutsideLoops_.size() > mostTestedCalls)
      for (StatementPlan *planned : callsOutsideLoops_) planned->isUntested = true;
    if (!plan_.takesToken) return std::move(plan_);
    std::vector<const Variable *> owned = procedure_.locals;
    std::ranges::copy_if(procedure_.dummies, std::back_inserter(owned),
                         [](auto *dummy) { return dummy && dummy->value; });
    plan_.atEnd = scopeEndOf(owned);
    if (isMain) plan_.atEnd.finalized.clear();
    plan_.entersAtLaunch = !isMain && plan_.atEnd.finalized.empty() &&
                           std::ranges::none_of(plan_.statements | std::views::values, setsCaller);
    for (const Variable *local : plan_.atEnd.forgotten)
      if (startsUndefined(*local)) plan_.undefined.push_back(*noticeFor(reference(local), AccessMode::Write));
    if (procedure_.result && !procedure_.result->pointer) planResult();
    if (procedure_.recursive && plan_.atEnd.empty() && plan_.result.empty() && plan_.resultArrays.empty())
      planTailCalls(procedure_.body, true);
    return std::move(plan_);
  }

private:
  StatementEffects effectsOfValues(const std::vector<ExprPtr> &values) const {
    return effectsOf(values, file_.contextOf(procedure_));
  }

  void planResult() {
    std::vector<SourceAccess> accesses = effectsOfValues({reference(procedure_.result)}).accesses;
    for (SourceAccess &access : accesses) access.mode = AccessMode::Write;
    plan_.result = noticesFor(accesses, file_);
    const auto mayStay = [](const Notice &notice) {
      return notice.path.back().variable->type.isArithmeticOrLogical() && notice.path.back().isArray() &&
             storageStart(notice.path) + 1 == notice.path.size();
    };
    std::ranges::copy_if(plan_.result.list, std::back_inserter(plan_.resultArrays), mayStay);
    std::erase_if(plan_.result.list, mayStay);
  }

  void addRegion(const LaunchSite &region, const Stmt *first, const Stmt *last) {
    std::vector<ExprPtr> addresses;
    for (const Operand &operand : region.operands)
      if (operand.object) addresses.push_back(inquiry(Op::Address, operand.object));
    LaunchGuard launch{.region = &region,
                       .first = first,
                       .last = last,
                       .forOperands = noticesFor(effectsOfValues(addresses).accesses, file_)};
    if (region.reduction) {
      plan_.statements[first].reductions.push_back(std::move(launch));
    } else if (!region.kept.empty()) {
      plan_.statements[first].afterCalls = std::move(launch);
    } else {
      plan_.statements[first].launches.push_back(std::move(launch));
      ++plan_.statements[last].regionsEnded;
    }
  }

  ScopeEnd scopeEndOf(const std::vector<const Variable *> &locals) const {
    ScopeEnd end;
    for (const Variable *local : locals) {
      if (!diesWithScope(*local)) continue;
      if (ownsArrayStorage(*local) && file_.isExposed(*local)) end.forgotten.push_back(local);
      if (mayFinalize(local->type)) end.finalized.push_back(reference(local));
    }
    return end;
  }

  ScopeEnd scopeEndOf(const Stmt &construct) const {
    if (!file_.mayOffload(procedure_)) return {};
    ScopeEnd end = scopeEndOf(construct.locals);
    for (const auto &[name, selector] : construct.associations) {
      const bool isTemporary = !isDesignator(*selector) || hasVectorSubscript(pathOf(selector));
      if (isTemporary && (name->rank() > 0 || holdsArrays(name->type)) &&
          noticeFor(reference(name), AccessMode::Read))
        end.forgotten.push_back(name);
    }
    return end;
  }

  void planBody(const Body &body) {
    for (const Stmt &stmt : body) {
      StatementPlan &planned = plan_.statements[&stmt];
      // An alternative of a SELECT TYPE repeats the selector, which is evaluated only once.
      if (enclosing_.empty() || enclosing_.back()->kind != Kind::SelectType) planHead(planned, stmt);
      planJumps(planned, stmt);
      const auto isLoop = [](const Stmt *outer) {
        return !outer->ranges.empty() || outer->kind == Kind::While;
      };
      if (stmt.kind == Kind::Call && planned.calling.needed && std::ranges::none_of(enclosing_, isLoop))
        callsOutsideLoops_.push_back(&planned);
      if (isIndivisible(stmt)) continue;
      planned.atEnd = scopeEndOf(stmt);
      enclosing_.push_back(&stmt);
      planBody(stmt.body);
      planBody(stmt.otherwise);
      enclosing_.pop_back();
    }
  }

  void planEvaluation(StatementPlan &planned, const Stmt &stmt, const StatementEffects &effects) const {
    planStatement(planned, stmt, effects, file_);
    CallPlan &calling = planned.calling;
    if (calling.needed && !calling.foreign) calling.passesOn = whatPassesOn(stmt, effects, file_);
  }

  void planHead(StatementPlan &planned, const Stmt &stmt) {
    if (planned.reductions.empty()) {
      planned.deepCopy = planDeepCopy(stmt, procedure_, file_);
      planned.undefined = undefinedAfter(stmt, file_);
      planEvaluation(planned, stmt, file_.effectsOf(stmt));
    } else {
      const Stmt rest = withoutReductions(stmt, planned.reductions);
      planEvaluation(planned, rest, effectsOf(rest, file_.contextOf(procedure_)));
      for (LaunchGuard &launch : planned.reductions) planReduction(launch);
    }
    if (planned.afterCalls) planKeptCalls(*planned.afterCalls, stmt, planned.reductions);
    if (!planned.calling.needed) return;
    for (const ExprPtr &actual : file_.effectsOf(stmt).passed) {
      const Variable *root = rootOf(actual);
      const bool inConstruct = std::ranges::any_of(enclosing_, [&](const Stmt *construct) {
        return std::ranges::find(construct->locals, root) != construct->locals.end() ||
               (construct->kind == Kind::Block && construct->associations.empty() &&
                root->storage == Storage::Module);
      });
      if (storageStart(pathOf(actual)) > 0 || !ownsArrayStorage(*root) || isOpenEnded(*root)) continue;
      if (bytesOf(*root) > largeBytes && !inConstruct) addOnce(plan_.declared, root);
      if (bytesOf(*root) <= largeBytes || inConstruct || diesWithScope(*root))
        addOnce(planned.declared, root);
      // Those that overlap become one object.
      for (const Variable *local : root->equivalenced ? procedure_.locals : std::vector<const Variable *>{})
        if (local->equivalenced && ownsArrayStorage(*local)) addOnce(planned.declared, local);
    }
  }

  /// `isLast` says that the procedure ends after `body`.
  void planTailCalls(const Body &body, bool isLast) {
    for (auto stmt = body.rbegin(); stmt != body.rend(); ++stmt) {
      StatementPlan &planned = plan_.statements[&*stmt];
      const CallPlan &calling = planned.calling;
      const bool isBranch = stmt->kind == Kind::If || stmt->kind == Kind::Select || stmt->kind == Kind::Case;
      if (isBranch || stmt->kind == Kind::Do || stmt->kind == Kind::While) {
        planTailCalls(stmt->body, isLast && isBranch);
        planTailCalls(stmt->otherwise, isLast && isBranch);
      }
      planned.leavesFirst =
          isLast && (stmt->kind == Kind::Call || stmt->kind == Kind::Assign) && calling.needed &&
          !calling.foreign && !calling.temporaries && calling.markers.empty() && calling.indirect.empty() &&
          calling.foreignIfScattered.empty() && calling.foreignIfPresent.empty() && calling.held.empty() &&
          std::ranges::none_of(calling.leading, &LeadingElements::isHeld) && planned.after.empty() &&
          planned.launches.empty() && stmt->jumps.empty() && !planned.deepCopy && !calling.passesOn &&
          !planned.hasRegionsForParts() &&
          std::ranges::none_of(file_.effectsOf(*stmt).calls,
                               [](const CallSite &site) { return returnsArrays(*site.call); });
      if (stmt->kind != Kind::Continue && stmt->kind != Kind::Case)
        isLast = stmt->kind == Kind::Return && !stmt->value;
    }
  }

  Evaluation evaluationOf(const Stmt &stmt, bool isKept = false) const {
    const StatementEffects effects = effectsOf(stmt, file_.contextOf(procedure_));
    StatementPlan planned;
    planStatement(planned, stmt, effects, file_);
    planned.before.list = merged(planned.before.list);
    CallPlan &calling = planned.calling;
    if (isKept && calling.needed && !calling.foreign)
      calling.passesOn = whatPassesOn(stmt, effects, file_, true);
    return {std::move(planned.before), std::move(calling)};
  }

  void planReduction(LaunchGuard &launch) const {
    const LaunchSite &region = *launch.region;
    const Stmt original =
        assignment(launch.first->location, reference(region.result), region.reduction->value);
    launch.reduction = evaluationOf(original);
    if (!region.kept.empty()) planKeptCalls(launch, original, {});
  }

  /// The `earlier` regions have computed parts of `whole`.
  void planKeptCalls(LaunchGuard &launch, const Stmt &whole, const std::vector<LaunchGuard> &earlier) const {
    const auto left = [&](const ExprPtr &target, const ExprPtr &value) {
      return withoutReductions(assignment(whole.location, target, value), earlier);
    };
    const std::vector<KeptCall> &kept = launch.region->kept;
    for (const auto &[call, result] : kept)
      launch.kept.push_back(evaluationOf(left(reference(result), call.value), true));
    launch.afterCalls = evaluationOf(left(whole.target, afterCalls(whole.value, kept)));
  }

  /// Ends the scopes that a jump leaves. If the jump may not be taken, their data is brought back instead.
  void planJumps(StatementPlan &planned, const Stmt &stmt) {
    const bool conditional = stmt.kind == Kind::Goto ? stmt.value != nullptr : !stmt.jumps.empty();
    for (auto construct = enclosing_.rbegin(); construct != enclosing_.rend() && leaves(stmt, **construct);
         ++construct) {
      const ScopeEnd &end = plan_.statements[*construct].atEnd;
      if (!conditional)
        append(planned.leaving, end);
      else if (!end.empty())
        planned.calling.makeForeign();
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
  const FileSummary &file_;
  ProcedurePlan plan_;
  std::vector<const Stmt *> enclosing_;
  std::vector<StatementPlan *> callsOutsideLoops_;
};

} // namespace

ProcedurePlan planProcedure(const Procedure &procedure, const FileSummary &file,
                            const std::vector<LaunchSite> &regions, const ProcedureThreading &threading) {
  const std::set<int> hidden = statementsInsideDirected(procedure, threading);
  ProcedurePlan plan = ProcedurePlanner(procedure, file).plan(regions, hidden);
  dropUnsetHandles(plan, procedure, file);
  hoistNotices(plan, procedure, file);
  planDirected(plan, procedure, threading, file);
  choosePlainCopies(plan, procedure, file);
  planLimits(plan, procedure, hidden);
  return plan;
}

} // namespace f90cuda::host
