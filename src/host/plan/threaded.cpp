#include "host/plan/threaded.h"

#include "ir/walk.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

void cover(Notices &outer, const Notices &inner, const Stmt &loop) {
  if (inner.empty()) return;
  outer.everything = true;
  std::vector<const Variable *> named = inner.named;
  for (const Notice &notice : inner.list) named.push_back(notice.path.front().variable);
  for (const Variable *variable : named) {
    const bool isInner =
        variable->storage == Storage::Associate || contains(loop.body, [&](const Stmt &stmt) {
          return stmt.hasUse || std::ranges::count(stmt.locals, variable) != 0;
        });
    if (!isInner && std::ranges::count(outer.named, variable) == 0) outer.named.push_back(variable);
  }
}

void emptyInside(ProcedurePlan &plan, const Stmt &loop, const FileSummary &file) {
  StatementPlan &outer = plan.statements[&loop];
  walkDivisible(loop.body, [&](const Stmt &stmt) {
    const StatementPlan inner = std::exchange(plan.statements[&stmt], {});
    for (const Notices *notices : {&inner.before, &inner.hoisted, &inner.after})
      cover(outer.before, *notices, loop);
    // Callees give notices of their own, which threads should not all do at once.
    outer.before.everything |= !file.effectsOf(stmt).calls.empty();
    outer.lent.everything |= !inner.lent.empty();
    if (inner.calling.needed || !inner.calling.foreignIfPresent.empty() || !inner.atEnd.finalized.empty())
      outer.calling.makeForeign();
  });
}

void planDeviceStarts(ProcedurePlan &plan, const ProcedureThreading &threading, const Source &source) {
  plan.startsOpenACCDevice = threading.startsDeviceOnEntry;
  for (StatementPlan &planned : plan.statements | std::views::values)
    for (LaunchGuard &launch : planned.launches)
      launch.startsOpenACCDevice = std::ranges::any_of(threading.deviceStarts, [&](int line) {
        return line > source.statements[launch.first->tail].lastLine &&
               line < source.statements[launch.last->tail].firstLine;
      });
}

} // namespace

std::set<int> statementsInsideDirected(const Procedure &procedure, const ProcedureThreading &threading) {
  std::set<int> ids;
  walk(procedure.body, [&](const Stmt &stmt) {
    if (threading.statements.contains(stmt.id))
      walk(stmt.body, [&](const Stmt &inner) { ids.insert(inner.id); });
  });
  return ids;
}

void planDirected(ProcedurePlan &plan, const Procedure &procedure, const ProcedureThreading &threading,
                  const FileSummary &file) {
  planDeviceStarts(plan, threading, file.source());
  if (threading.statements.empty()) return;
  walkDivisible(procedure.body, [&](const Stmt &stmt) {
    const auto directed = threading.statements.find(stmt.id);
    if (directed == threading.statements.end()) return;
    plan.statements[&stmt].directed = &directed->second;
    if (!isIndivisible(stmt)) emptyInside(plan, stmt, file);
  });
  const auto isThreaded = [&](const Stmt &stmt) {
    const auto directed = threading.statements.find(stmt.id);
    return directed != threading.statements.end() && directed->second.isThreaded;
  };
  for (StatementPlan &planned : plan.statements | std::views::values)
    for (LaunchGuard &launch : planned.launches)
      for (const Stmt *stmt = launch.first; stmt <= launch.last; ++stmt)
        walk(*stmt, [&](const Stmt &inner) { launch.originalIsThreaded |= isThreaded(inner); });
}

} // namespace f90cuda::host
