#include "regions/lower/opaque_calls.h"

#include "facts/visibility.h"
#include "regions/lower/arguments.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/texts.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// Beyond this many, a structure's components would cost the guard too much.
constexpr std::size_t mostOffered = 1000;

void offer(Lowering &state, const Value &actual, bool mayBeWritten, Body &out) {
  if (actual.origin) exists(state, actual);
  if (actual.type.category == Category::Character && mayBeWritten) offerText(state, actual);
  if (isKernelType(actual.type)) {
    const ExprPtr first = readElement(state, actual, actual.lowers, out);
    if (HostData *data = state.region.host.find(rootOf(first))) data->isPassedOn |= mayBeWritten;
    // The subscripts may be all that uses the loop's index.
    state.emit.saved(first, "argument", out);
    return;
  }
  if (!actual.type.derived || !actual.isVariable) return;
  for (const Variable *member : actual.type.derived->components) {
    const bool isFollowed = member->isIndirect() && (!isKernelType(member->type) || actual.rank() > 0);
    if (!isFollowed && member->type.category != Category::Character &&
        member->type.category != Category::Other && facts::isAccessible(state.source.procedure, *member) &&
        state.region.host.data.size() < mostOffered)
      offer(state, componentOf(state, actual, member), mayBeWritten, out);
  }
}

} // namespace

Value lowerOpaqueCall(Lowering &state, const Expr &call, Body &out) {
  const VariableList dummies = call.procedure ? call.procedure->dummies : VariableList();
  for (std::size_t number = 0; number < call.args.size(); ++number) {
    const Variable *dummy = number < dummies.size() ? dummies[number] : nullptr;
    const bool isOnlyRead = dummy && (dummy->intent == ir::Intent::In || dummy->value);
    if (const std::optional<Value> actual = lowerActual(state, call.args[number], out))
      offer(state, *actual, !isOnlyRead, out);
  }
  if (&call == state.subroutineCall) return {};
  if (call.rank > 0 || !isKernelType(call.type))
    throw Refusal(RefusalCode::MissingBody, "a function of another file returns no plain scalar");
  return fromScalar(state.emit.saved(number(0, call.type), "result", out));
}

} // namespace f90cuda::regions
