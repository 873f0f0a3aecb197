#include "regions/lower/scopes.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;

Pushed<std::deque<Frame>> Scopes::enterCall(const ir::Procedure &callee, int returnLabel) {
  return {frames_, {.procedure = &callee, .returnLabel = returnLabel}};
}

bool Scopes::isInlining(const ir::Procedure *procedure) const {
  return procedure && std::ranges::count(frames_, procedure, &Frame::procedure) != 0;
}

const std::optional<Value> *Scopes::binding(const Variable *variable) const {
  for (const Frame &frame : frames_ | std::views::reverse)
    if (const auto found = frame.bindings.find(variable); found != frame.bindings.end())
      return &found->second;
  return nullptr;
}

bool Scopes::isAbsent(const ExprPtr &expr) const {
  const std::optional<Value> *bound = expr && expr->op == Op::Variable ? binding(expr->variable) : nullptr;
  return bound && !*bound;
}

const LocalTarget *Scopes::targetOf(const Variable *variable) const {
  const auto found = targets.find(variable);
  return found == targets.end() ? nullptr : &found->second;
}

void Scopes::releaseTargets(const ir::Procedure &host) {
  for (auto &[variable, target] : targets) {
    if (target.depth != depth) continue;
    if (target.value && variable->allocatable && variable->owner == &host && has(host.locals, variable))
      throw Refusal(RefusalCode::Allocation, "it leaves '" + variable->name + "' allocated");
    target = {};
  }
}

void checkInvariants(const VariableSet &invariants, const Body &code, const HostView &host) {
  if (invariants.empty()) return;
  const Changes changes(code);
  for (const Variable *variable : variablesIn(code))
    if (changes.has(variable) && invariants.contains(variable))
      throw Refusal(RefusalCode::MovingObject,
                    host.quote(variable) + " changes while a bound or an argument depends on it");
}

} // namespace f90cuda::regions
