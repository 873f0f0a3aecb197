#include "host/plain_copy.h"

#include "host/early.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

/// A longer nest gains too little for the time that gfortran would take over the copy.
constexpr int mostStatements = 40;
/// The same for the sake of calls, which gain only where the callee is inlined at link time.
constexpr int mostStatementsWithCalls = 8;
/// A longer procedure hardly notices its guards, and gfortran would not inline it.
constexpr int mostStatementsInProcedure = 24;

/// The added code in some statements.
struct Contents {
  bool hasNotices = false;
  bool hasRegions = false;
  bool hasCalls = false;
  bool isNeeded = false; ///< Some of it has work to do even while nothing is on a device.
  std::vector<MarkerTest> callees;

  void add(const Step &step) {
    const Calling &calling = step.calling;
    hasNotices |= !step.before.empty() || !step.hoisted.empty() || !step.after.empty();
    hasRegions |= !step.launches.empty() || !step.reductions.empty();
    hasCalls |= calling.needed;
    callees.insert(callees.end(), calling.markers.begin(), calling.markers.end());
    isNeeded |= calling.foreign || calling.offloadsHere || !calling.indirect.empty() ||
                !calling.libraries.empty() || !calling.foreignIfPresent.empty() || !step.lent.empty() ||
                !step.leaving.empty() || !step.atEnd.empty() || step.leavesFirst ||
                std::ranges::any_of(step.reductions,
                                    [](const Launch &launch) { return launch.reductionCalls.needed; });
  }
};

std::vector<const Variable *> smallExposedArrays(const Procedure &procedure, const Survey &survey) {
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
           !local->equivalenced && !local->inNamelist && !local->isVolatile && survey.isExposed(*local);
  });
  return arrays;
}

class Chooser {
public:
  Chooser(Plan &plan, const Procedure &procedure, const Source &source)
      : plan_(plan), procedure_(procedure), source_(source) {
    walk(procedure.body,
         [&](const Stmt &stmt) { jumpTargets_.insert(stmt.jumps.begin(), stmt.jumps.end()); });
  }

  /// Returns whether that leaves its loops nothing to gain.
  bool chooseWhole(const Changes &changes) {
    if (procedure_.kind == ProcedureKind::Main || !plan_.atEnd.finalized.empty() ||
        procedure_.end - procedure_.firstExecutable > mostStatementsInProcedure ||
        !canBeCopied(procedure_.body, procedure_.firstExecutable, procedure_.end - 1))
      return false;
    Contents contents;
    for (const Stmt &stmt : procedure_.body) gather(stmt, nullptr, contents);
    PlainBody plain;
    if (contents.isNeeded || contents.hasCalls || !(contents.hasNotices || contents.hasRegions) ||
        !gatherWork(procedure_.body, changes, plain.work))
      return false;
    plan_.plainBody = std::move(plain);
    return !contents.hasRegions;
  }

  void choose(const Body &body) {
    for (const Stmt &stmt : body) {
      const auto step = plan_.steps.find(&stmt);
      if (step == plan_.steps.end()) continue;
      for (Launch &launch : step->second.launches) launch.coversInside = coversInside(launch);
      if (chooseCopy(stmt, step->second)) continue;
      choose(stmt.body);
      choose(stmt.otherwise);
    }
  }

private:
  void gather(const Stmt &stmt, const Stmt *leftOut, Contents &contents) const {
    walk(stmt, [&](const Stmt &inner) {
      if (const auto found = plan_.steps.find(&inner); found != plan_.steps.end() && &inner != leftOut)
        contents.add(found->second);
    });
  }

  /// A region inside may be far larger than a guess.
  bool coversInside(const Launch &launch) const {
    const LaunchSite &region = *launch.region;
    Contents contents;
    for (const Stmt *stmt = launch.first; stmt <= launch.last; ++stmt) gather(*stmt, nullptr, contents);
    return region.work && !region.workIsGuessed && !contents.hasCalls && !contents.isNeeded;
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
           canBeCopied(loop.body, loop.head + 1, loop.tail) &&
           !contains(loop.body, [](const Stmt &stmt) { return stmt.kind == Kind::Return; });
  }

  /// Another module's variable may have to be borrowed, in a BLOCK.
  bool isNamedOnEntry(const Variable &variable) const {
    return procedure_.spellings.contains(&variable) && variable.storage != Storage::Associate &&
           variable.storage != Storage::Index;
  }

  /// Adds the estimates of the outermost regions. False if one cannot be had on entry.
  bool gatherWork(const Body &body, const Changes &changes, std::vector<ExprPtr> &work) const {
    for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
      const auto found = plan_.steps.find(&*stmt);
      if (found == plan_.steps.end()) continue;
      const auto add = [&](const Launch &launch) {
        const ExprPtr &estimate = launch.region->work;
        if (estimate) work.push_back(estimate);
        return isAlwaysSafe(estimate) && !changes.affects(estimate) &&
               !contains(estimate, [&](const Expr &node) {
                 return node.op == Op::Variable && !isNamedOnEntry(*node.variable);
               });
      };
      if (!std::ranges::all_of(found->second.reductions, add)) return false;
      const std::vector<Launch> &launches = found->second.launches;
      if (!launches.empty() && coversInside(launches.front())) {
        if (!add(launches.front())) return false;
        stmt += launches.front().last - &*stmt;
      } else if (!std::ranges::all_of(launches, add) || !gatherWork(stmt->body, changes, work) ||
                 !gatherWork(stmt->otherwise, changes, work)) {
        return false;
      }
    }
    return true;
  }

  bool chooseCopy(const Stmt &loop, Step &step) const {
    if (loop.kind != Kind::Do || step.calling.needed || !step.reductions.empty() || !canBeCopied(loop))
      return false;
    Contents inside;
    gather(loop, &loop, inside);
    if (inside.isNeeded) return false;
    if (inside.hasRegions) {
      Launch *own = step.launches.empty() ? nullptr : &step.launches.back();
      if (own && own->coversInside && own->last == &loop) step.plainCopy = PlainCopy::IfTooSmall;
    } else if (inside.hasCalls ? loop.tail - loop.head <= mostStatementsWithCalls : inside.hasNotices) {
      step.plainCopy = PlainCopy::IfIdle;
      step.quietCallees = std::move(inside.callees);
    }
    return step.plainCopy != PlainCopy::None;
  }

  Plan &plan_;
  const Procedure &procedure_;
  const Source &source_;
  std::set<int> jumpTargets_;
};

} // namespace

void choosePlainCopies(Plan &plan, const Procedure &procedure, const Survey &survey) {
  Chooser chooser(plan, procedure, survey.source());
  if (!chooser.chooseWhole(survey.changesOf(procedure))) chooser.choose(procedure.body);
  if (plan.plainBody) plan.plainBody->ownArrays = smallExposedArrays(procedure, survey);
}

std::vector<CopiedStatement> plainCopyOf(std::span<const Stmt> statements, const Source &source) {
  std::map<StatementId, TextRange> labels;
  std::map<StatementId, int> loopsEnded;
  std::set<StatementId> notExecuted;
  StatementId last = noStatement;
  for (const Stmt &outermost : statements)
    walk(outermost, [&](const Stmt &stmt) {
      if (stmt.head == noStatement) return;
      last = std::max(last, stmt.tail);
      if (stmt.form == Form::Declaration) notExecuted.insert(stmt.head);
      if (stmt.form != Form::LabelledDo) return;
      labels[stmt.head] = stmt.part;
      ++loopsEnded[stmt.tail];
    });
  std::vector<CopiedStatement> copy;
  for (StatementId id = statements.front().head; id <= last; ++id) {
    if (notExecuted.contains(id)) continue;
    std::string text = source.statements[id].text;
    if (const auto label = labels.find(id); label != labels.end()) {
      const std::size_t next = text.find_first_not_of(' ', label->second.end);
      const std::size_t end = next != std::string::npos && text[next] == ',' ? next + 1 : label->second.end;
      text = text.substr(0, label->second.begin) + ' ' + text.substr(end);
    }
    const int ends = loopsEnded[id] - (source.statements[id].isEndDo ? 1 : 0);
    copy.push_back({id, std::move(text)});
    copy.insert(copy.end(), std::max(ends, 0), {id, "end do"});
  }
  return copy;
}

} // namespace f90cuda::host
