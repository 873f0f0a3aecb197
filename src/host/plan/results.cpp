#include "host/plan/results.h"

#include "facts/type_properties.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

/// Parentheses make gfortran copy an array, but not what a function's structure has allocated.
const Expr *resultIn(const ExprPtr &value) {
  if (value->op == Op::Parentheses && value->rank == 0) return resultIn(value->args[0]);
  const bool isPlainResult = value->op == Op::Call && !value->type.polymorphic && !mayFinalize(value->type) &&
                             (value->rank == 0 || value->type.isArithmeticOrLogical());
  return isPlainResult ? value.get() : nullptr;
}

/// Whether the callee gets the result itself, and gives the notices for it.
bool takesAsItIs(const Procedure &callee, const Variable *dummy, const Expr &result) {
  if (!dummy || dummy->value || dummy->isIndirect() || dummy->type.category == Category::Other ||
      (callee.kind != ProcedureKind::Module && callee.kind != ProcedureKind::Internal))
    return false;
  if (result.rank == 0) return true;
  // Declarations may read the first elements of other integer arrays.
  return dummy->shape == Shape::AssumedShape ||
         (result.type.isFloating() &&
          (dummy->shape == Shape::Explicit || dummy->shape == Shape::AssumedSize));
}

bool isElementwise(const Expr &call) {
  return call.procedure->elemental &&
         std::ranges::any_of(call.args, [](const ExprPtr &arg) { return arg && arg->rank > 0; });
}

/// In `t = f()`, the allocations of the result become those of `t`.
bool takesAllocations(const Stmt &stmt, const FileSummary &file) {
  return stmt.kind == Kind::Assign && stmt.target->rank == 0 && isDesignator(*stmt.target) &&
         stmt.target->type == stmt.value->type && file.isExposed(*rootOf(stmt.target));
}

} // namespace

bool returnsArrays(const Expr &call) {
  return call.rank > 0 || call.type.polymorphic || holdsAllocatables(call.type);
}

std::optional<Caller> whatPassesOn(const Stmt &stmt, const StatementEffects &effects, const FileSummary &file,
                                   bool isKept) {
  if ((stmt.kind != Kind::Call && stmt.kind != Kind::Assign) || !stmt.jumps.empty() || effects.opaque ||
      std::ranges::any_of(effects.accesses, &SourceAccess::copied))
    return std::nullopt;
  std::set<const Expr *> passedOn;
  if (isKept || takesAllocations(stmt, file)) passedOn.insert(resultIn(stmt.value));
  for (const CallSite &site : effects.calls) {
    const Expr &call = *site.call;
    if (!call.procedure || isElementwise(call)) return std::nullopt;
    for (std::size_t i = 0; i < std::min(call.args.size(), call.procedure->dummies.size()); ++i)
      if (const Expr *result = call.args[i] ? resultIn(call.args[i]) : nullptr;
          result && takesAsItIs(*call.procedure, call.procedure->dummies[i], *result))
        passedOn.insert(result);
  }
  bool hasAny = effects.temporaries;
  bool hasStructures = false;
  bool readsArrays = false;
  for (const CallSite &site : effects.calls) {
    if (!returnsArrays(*site.call)) continue;
    const bool isRead = !passedOn.contains(site.call.get());
    if (isRead && (site.call->rank == 0 || !site.call->type.isArithmeticOrLogical())) return std::nullopt;
    hasAny = true;
    hasStructures |= site.call->rank == 0;
    readsArrays |= isRead;
  }
  if (readsArrays) return hasStructures ? std::optional(Caller::PassingOnStructures) : std::nullopt;
  return hasAny ? std::optional(Caller::PassingOn) : std::nullopt;
}

} // namespace f90cuda::host
