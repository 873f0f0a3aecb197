#include "regions/lower/indirect_calls.h"

#include "regions/lower/calls.h"
#include "regions/lower/elements.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// Each makes the kernel longer.
constexpr std::size_t mostAlternatives = 4;

bool fits(const ir::Procedure &callee, const Expr &call) {
  const auto agree = [](const Variable *dummy, const ExprPtr &actual) {
    return dummy && actual && dummy->type == actual->type && (dummy->rank() > 0 || actual->rank == 0);
  };
  const bool givesValue = call.type.category != Category::Other;
  return std::ranges::equal(callee.dummies, call.args, agree) && !callee.elemental &&
         (callee.result ? callee.result->type == call.type && callee.result->rank() == 0 : !givesValue);
}

/// Whether gfortran lets the guard take the address.
bool hasAddress(const Expr &call, const ir::Procedure &host) {
  const Variable *variable = call.callee->op == Op::Variable ? call.callee->variable : nullptr;
  if (!variable || !call.procedure || host.pure || call.rank > 0) return false;
  const Variable *result = call.procedure->result;
  const bool isDeclared = variable->pointer || call.procedure->explicitInterface ||
                          (variable->owner && variable->owner->externalNames.contains(variable->name));
  return isDeclared && (!result || (isKernelType(result->type) && !result->isIndirect())) &&
         !contains(host.body, [](const ir::Stmt &stmt) { return stmt.kind == ir::Kind::Concurrent; });
}

} // namespace

Value lowerIndirectCall(Lowering &state, const Expr &call, Body &out) {
  const Refusal unknown(RefusalCode::IndirectCall, "it calls a procedure that is known only at run time");
  std::vector<const ir::Procedure *> callees;
  std::ranges::copy_if(state.source.addressTaken, std::back_inserter(callees),
                       [&](const ir::Procedure *callee) { return fits(*callee, call); });
  if (callees.empty() || callees.size() > mostAlternatives || !hasAddress(call, state.source.procedure) ||
      state.scopes.isInlining(call.callee->variable->owner))
    throw Refusal(unknown);
  const bool givesValue = call.type.category != Category::Other;
  const ExprPtr result = givesValue ? reference(&state.emit.newTemporary("result", call.type)) : nullptr;
  Body chain{makeAbandon(unknown)};
  for (const ir::Procedure *callee : callees) {
    const ExprPtr isThis = state.flattener.isProcedure(call.callee, callee->symbol);
    Body taken;
    const Value value = lowerCallOf(state, call, *callee, taken);
    if (result) {
      const ExprPtr given = readElement(state, value, {}, taken);
      taken.push_back(state.emit.set(result, given));
    }
    Body rest = std::exchange(chain, {});
    chain.push_back(state.emit.when(isThis, std::move(taken), std::move(rest)));
  }
  append(out, std::move(chain));
  return result ? fromScalar(result) : Value{};
}

} // namespace f90cuda::regions
