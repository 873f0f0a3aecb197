#include "regions/lower/side_effects.h"

#include "ir/program.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The calls that gfortran is sure to make, and to make once, when it evaluates `expr`.
void findSureCalls(const ExprPtr &expr, std::set<const Expr *> &calls) {
  if (!expr) return;
  const bool isCall =
      expr->op == Op::Call && expr->procedure && !(expr->procedure->elemental && expr->rank > 0);
  if (isCall) calls.insert(expr.get());
  if (isCall || (expr->op >= Op::Convert && expr->op <= Op::Greater) ||
      (expr->rank == 0 && (isDesignator(*expr) || infoOf(*expr).evaluatesAll)))
    for (const ExprPtr &arg : expr->args) findSureCalls(arg, calls);
}

int usesOf(const Variable *variable, const Body &code, const ExprPtr &condition = nullptr) {
  int uses = 0;
  const auto count = [&](const ExprPtr &node) {
    uses += (variable ? node->variable == variable : isRandomDraw(*node)) ? 1 : 0;
  };
  walkExprs(code, count);
  walk(condition, count);
  return uses;
}

} // namespace

SideEffects::SideEffects(const ExprPtr &head) { findSureCalls(head, sureCalls_); }

void SideEffects::noteCall(const Expr &call, int scope, const Body &code, const Region &region) {
  VariableList changed;
  const Changes changes(code);
  for (const Variable *variable : variablesIn(code))
    if (changes.has(variable) && !region.symbols.isLocalTo(variable, scope)) changed.push_back(variable);
  if (usesOf(nullptr, code) > 0) changed.push_back(nullptr);
  for (const Variable *variable : changed) {
    if (!sureCalls_.contains(&call))
      throw Refusal(RefusalCode::SideEffects,
                    "the function '" + call.procedure->name + "' " +
                        (variable ? "changes " + region.host.quote(variable) : "draws random numbers") +
                        ", and may be called more or less than once");
    uses_[variable] = usesOf(variable, code);
  }
}

void SideEffects::checkOrder(const Body &code, const ExprPtr &condition, const HostView &host,
                             const std::string &line) const {
  for (const auto &[variable, uses] : uses_)
    if (usesOf(variable, code, condition) != uses)
      throw Refusal(RefusalCode::SideEffects, "the order in which a statement's functions use " +
                                                  (variable ? host.quote(variable) : "random numbers") +
                                                  " is not defined" + line);
}

} // namespace f90cuda::regions
