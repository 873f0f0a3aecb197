#include "host/plan/plain_copy.h"

#include "facts/safe_evaluation.h"
#include "facts/type_properties.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

/// A longer nest gains too little for the time that gfortran would take over the copy.
constexpr int mostStatements = 40;
/// The same for the sake of calls, which gain only where the callee is inlined at link time.
constexpr int mostStatementsWithCalls = 8;
/// A longer procedure hardly notices its guards, and gfortran would not inline it.
constexpr int mostStatementsInProcedure = 24;

/// The added code in some statements.
struct AddedCode {
  bool hasNotices = false;
  bool hasRegions = false;
  bool hasCalls = false;
  bool offloadsHere = false; ///< It calls a procedure of this file that may offload.
  bool isNeeded = false;     ///< Some of it has work to do even while nothing is on a device.
  std::vector<MarkerTest> callees;

  void add(const StatementPlan &planned) {
    const CallPlan &calling = planned.calling;
    hasNotices |= !planned.before.empty() || !planned.hoisted.empty() || !planned.after.empty();
    hasRegions |= !planned.launches.empty() || planned.hasRegionsForParts();
    hasCalls |= calling.needed;
    callees.insert(callees.end(), calling.markers.begin(), calling.markers.end());
    offloadsHere |= calling.offloadsHere;
    isNeeded |= calling.foreign || !calling.indirect.empty() || !calling.libraries.empty() ||
                !calling.foreignIfPresent.empty() || !planned.lent.empty() || !planned.leaving.empty() ||
                !planned.atEnd.empty() || planned.leavesFirst || planned.directed ||
                std::ranges::any_of(planned.reductions, [](const LaunchGuard &launch) {
                  return launch.reduction.calling.needed;
                });
  }
};

std::vector<const Variable *> smallExposedArrays(const Procedure &procedure, const FileSummary &file) {
  // In a BLOCK, a name that nothing has declared becomes a new variable.
  const auto outlasts = [](const Variable *local) { return local->storage == Storage::Saved; };
  const auto isInner = [&](const Procedure *other) { return other->host == &procedure; };
  const auto callsInner = [&](const Stmt &stmt) {
    bool found = false;
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      found |= contains(expr, [&](const Expr &node) { return node.procedure && isInner(node.procedure); });
    });
    return found;
  };
  std::vector<const Variable *> arrays;
  if (std::ranges::any_of(procedure.locals, outlasts) || contains(procedure.body, callsInner)) return arrays;
  std::ranges::copy_if(procedure.locals, std::back_inserter(arrays), [&](const Variable *local) {
    return local->storage == Storage::Local && local->shape == Shape::Explicit &&
           local->type.isArithmeticOrLogical() && bytesOf(*local) > 0 &&
           bytesOf(*local) <= static_cast<double>(smallCount * local->type.bytes()) && !local->target &&
           !local->equivalenced && !local->inNamelist && !local->isVolatile && file.isExposed(*local);
  });
  return arrays;
}

class CopyChooser {
public:
  CopyChooser(ProcedurePlan &plan, const Procedure &procedure, const Source &source)
      : plan_(plan), procedure_(procedure), source_(source) {
    walk(procedure.body,
         [&](const Stmt &stmt) { jumpTargets_.insert(stmt.jumps.begin(), stmt.jumps.end()); });
  }

  /// Returns whether that leaves its loops nothing to gain.
  bool chooseWhole(const Modifications &modified) {
    if (procedure_.kind == ProcedureKind::Main || procedure_.holdsOpenACC || !plan_.atEnd.finalized.empty() ||
        procedure_.end - procedure_.firstExecutable > mostStatementsInProcedure ||
        !canBeCopied(procedure_.body, procedure_.firstExecutable, procedure_.end - 1))
      return false;
    AddedCode added;
    for (const Stmt &stmt : procedure_.body) gather(stmt, nullptr, added);
    PlainBody plain{.hasCalls = added.hasCalls};
    const auto callsInLoop = [&](const Stmt &stmt) {
      AddedCode inside;
      if (!stmt.ranges.empty() || stmt.kind == Kind::While) gather(stmt, nullptr, inside);
      return inside.hasCalls;
    };
    // A loop of calls could run for long, and bring all data back after each.
    const bool callsRarely = added.hasRegions && added.callees.empty() && !procedure_.recursive &&
                             !contains(procedure_.body, callsInLoop);
    if (added.isNeeded || (added.hasCalls && !callsRarely) || !(added.hasNotices || added.hasRegions) ||
        !gatherWork(procedure_.body, modified, plain.work))
      return false;
    plan_.plainBody = std::move(plain);
    return !added.hasRegions;
  }

  void choose(const Body &body) {
    for (const Stmt &stmt : body) {
      const auto planned = plan_.statements.find(&stmt);
      if (planned == plan_.statements.end()) continue;
      for (LaunchGuard &launch : planned->second.launches) launch.coversInside = coversInside(launch);
      if (chooseCopy(stmt, planned->second)) continue;
      choose(stmt.body);
      choose(stmt.otherwise);
    }
  }

private:
  void gather(const Stmt &stmt, const Stmt *leftOut, AddedCode &added) const {
    walk(stmt, [&](const Stmt &inner) {
      if (const auto found = plan_.statements.find(&inner);
          found != plan_.statements.end() && &inner != leftOut)
        added.add(found->second);
    });
  }

  /// A region inside may be far larger than a guess.
  bool coversInside(const LaunchGuard &launch) const {
    const LaunchSite &region = *launch.region;
    AddedCode added;
    for (const Stmt *stmt = launch.first; stmt <= launch.last; ++stmt) gather(*stmt, nullptr, added);
    return region.work && !region.workIsGuessed && !added.hasCalls && !added.isNeeded;
  }

  /// Whether they have no names, no label that a jump leads to, and no declarations of their own.
  bool canBeCopied(const Body &body, StatementId first, StatementId last) const {
    for (StatementId id = first; id <= last; ++id)
      if (jumpTargets_.contains(source_.statements[id].label)) return false;
    return !contains(body, [&](const Stmt &stmt) {
      return stmt.isNamed || stmt.kind == Kind::Unknown ||
             (stmt.kind == Kind::Block && stmt.associations.empty()) ||
             (stmt.kind == Kind::Concurrent && !stmt.controlText.empty());
    });
  }

  bool canBeCopied(const Stmt &loop) const {
    return loop.head != noStatement && loop.tail - loop.head <= mostStatements && !loop.isNamed &&
           !loop.holdsOpenACC && canBeCopied(loop.body, loop.head + 1, loop.tail) &&
           !contains(loop.body, [](const Stmt &stmt) { return stmt.kind == Kind::Return; });
  }

  /// Another module's variable may have to be borrowed, in a BLOCK.
  bool isNamedOnEntry(const Variable &variable) const {
    return procedure_.spellings.contains(&variable) && variable.storage != Storage::Associate &&
           variable.storage != Storage::Index;
  }

  /// Adds the estimates of the outermost regions. False if one cannot be had on entry.
  bool gatherWork(const Body &body, const Modifications &modified, std::vector<ExprPtr> &work) const {
    for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
      const auto found = plan_.statements.find(&*stmt);
      if (found == plan_.statements.end()) continue;
      const auto add = [&](const LaunchGuard &launch) {
        const ExprPtr &estimate = launch.region->work;
        if (estimate) work.push_back(estimate);
        return isAlwaysSafe(estimate) && !modified.affects(estimate) &&
               !contains(estimate, [&](const Expr &node) {
                 return node.op == Op::Variable && !isNamedOnEntry(*node.variable);
               });
      };
      if (!std::ranges::all_of(found->second.reductions, add)) return false;
      const std::vector<LaunchGuard> &launches = found->second.launches;
      if (!launches.empty() && coversInside(launches.front())) {
        if (!add(launches.front())) return false;
        stmt += launches.front().last - &*stmt;
      } else if (!std::ranges::all_of(launches, add) || !gatherWork(stmt->body, modified, work) ||
                 !gatherWork(stmt->otherwise, modified, work)) {
        return false;
      }
    }
    return true;
  }

  bool chooseCopy(const Stmt &loop, StatementPlan &planned) const {
    if (loop.kind != Kind::Do || planned.directed || planned.calling.needed || !planned.reductions.empty() ||
        !canBeCopied(loop))
      return false;
    AddedCode inside;
    gather(loop, &loop, inside);
    if (inside.isNeeded || inside.offloadsHere) return false;
    if (inside.hasRegions) {
      LaunchGuard *own = planned.launches.empty() ? nullptr : &planned.launches.back();
      if (own && own->coversInside && own->last == &loop) planned.plainCopy = PlainCopy::IfTooSmall;
    } else if (inside.hasCalls ? loop.tail - loop.head <= mostStatementsWithCalls : inside.hasNotices) {
      planned.plainCopy = PlainCopy::IfIdle;
      planned.quietCallees = std::move(inside.callees);
    }
    return planned.plainCopy != PlainCopy::None;
  }

  ProcedurePlan &plan_;
  const Procedure &procedure_;
  const Source &source_;
  std::set<int> jumpTargets_;
};

} // namespace

void choosePlainCopies(ProcedurePlan &plan, const Procedure &procedure, const FileSummary &file) {
  CopyChooser chooser(plan, procedure, file.source());
  if (!chooser.chooseWhole(file.modificationsOf(procedure))) chooser.choose(procedure.body);
  if (plan.plainBody) plan.plainBody->ownArrays = smallExposedArrays(procedure, file);
}

} // namespace f90cuda::host
