#include "host/plan/unset_handles.h"

#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

/// The callee of a CALL with one handle. With two, it could copy an address from one to the other.
MarkerTest *loneHandleTaker(const Stmt &stmt, ProcedurePlan &plan) {
  const auto planned = plan.statements.find(&stmt);
  if (stmt.kind != Kind::Call || planned == plan.statements.end()) return nullptr;
  std::vector<MarkerTest> &callees = planned->second.calling.markers;
  return callees.size() == 1 && callees[0].handles.size() == 1 ? callees.data() : nullptr;
}

/// For each variable, the symbols of the routines that may set it, and an empty one for anything else.
using Setters = std::map<const Variable *, std::set<std::string>>;

Setters settersIn(const Procedure &procedure, ProcedurePlan &plan, const FileSummary &file) {
  Setters setters;
  facts::walkDivisible(procedure.body, [&](const Stmt &stmt) {
    const facts::StatementEffects &effects = file.effectsOf(stmt);
    if ((stmt.kind == Kind::Assign || stmt.kind == Kind::If || stmt.kind == Kind::Io) && !effects.opaque &&
        effects.calls.empty()) {
      for (const ExprPtr &target : effects.modified) setters[rootOf(target)].insert("");
      return;
    }
    const MarkerTest *callee = effects.calls.size() == 1 ? loneHandleTaker(stmt, plan) : nullptr;
    for (const ExprPtr &target : callee ? std::vector<ExprPtr>{} : effects.modified)
      setters[rootOf(target)].insert("");
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      walk(expr, [&](const ExprPtr &node) { setters[node->variable].insert(callee ? callee->symbol : ""); });
    });
  });
  return setters;
}

} // namespace

void dropUnsetHandles(ProcedurePlan &plan, const Procedure &procedure, const FileSummary &file) {
  std::optional<Setters> setters;
  facts::walkDivisible(procedure.body, [&](const Stmt &stmt) {
    MarkerTest *callee = loneHandleTaker(stmt, plan);
    const Variable *handle = callee ? callee->handles[0].path.front().variable : nullptr;
    if (!handle || handle->owner != &procedure || handle->target ||
        (handle->storage != Storage::Local && handle->storage != Storage::Result))
      return;
    if (!setters) setters = settersIn(procedure, plan, file);
    const auto sharesIt = [&](const Procedure *inner) {
      return inner->host == &procedure && inner->spellings.contains(handle);
    };
    if ((*setters)[handle] == std::set{callee->symbol} && std::ranges::none_of(file.translated(), sharesIt))
      callee->handles.clear();
  });
}

} // namespace f90cuda::host
