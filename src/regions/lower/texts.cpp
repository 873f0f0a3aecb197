#include "regions/lower/texts.h"

#include "facts/declarations.h"
#include "regions/lower/expressions.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

constexpr const char *noCharacters = "kernels have no type character";

std::string trimmed(const Expr &constant) {
  const auto &text = std::get<std::string>(constant.value);
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

} // namespace

Value lowerText(Lowering &state, const ExprPtr &expr, Body &out) {
  if (expr->op == Op::Variable && !state.scopes.isAbsent(expr) && state.scopes.binding(expr->variable))
    return **state.scopes.binding(expr->variable);
  Value result{.type = expr->type, .at = [](const Subscripts &, Body &) -> ExprPtr {
                 throw Refusal(RefusalCode::UnsupportedType, noCharacters);
               }};
  const Variable *root = rootOf(expr);
  const bool isCallees = root && !state.scopes.binding(root) && state.scopes.isInlining(root->owner);
  if (expr->op == Op::Constant) result.whole = expr;
  const bool mayBeAbsent = expr->variable && (expr->variable->optional || expr->variable->isIndirect());
  const bool isHosts = root && !isCallees && root->storage != Storage::Constant;
  // An object with allocatable components is never on a device.
  const bool isPlainPath = expr->variable && (!readsArray(expr) || !facts::isPlain(expr->args[0]->type));
  if (!mayBeAbsent && expr->rank == 0 && !(isHosts && isPlainPath)) return result;
  // A callee can ask for its shape, and whether it is there.
  if (!isHosts) throw Refusal(RefusalCode::UnsupportedType, noCharacters);
  const Value variable = lowerValue(state, expr, out);
  result.lowers = variable.lowers;
  result.extents = variable.extents;
  result.origin = variable.origin;
  if (isPlainPath && expr->rank == 0) result.whole = variable.whole;
  return result;
}

ExprPtr textsMatch(Lowering &state, const ExprPtr &left, const ExprPtr &right, Body &out) {
  const auto wholeOf = [&](const ExprPtr &expr) {
    ExprPtr whole = lowerText(state, calls(*expr, Intrinsic::Trim) ? expr->args[0] : expr, out).whole;
    if (!whole || whole->type.kind != 1) throw Refusal(RefusalCode::UnsupportedType, noCharacters);
    return whole;
  };
  ExprPtr path = wholeOf(left);
  ExprPtr constant = wholeOf(right);
  if (path->op == Op::Constant) std::swap(path, constant);
  if (path->op == Op::Constant) return logical(trimmed(*path) == trimmed(*constant));
  // Numbers that share its storage may be on the device.
  const Variable &root = *rootOf(path);
  const auto isPlainLetter = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
  };
  if (constant->op != Op::Constant || !std::ranges::all_of(trimmed(*constant), isPlainLetter) ||
      root.equivalenced || root.storage == Storage::Common || root.storage == Storage::Temporary)
    throw Refusal(RefusalCode::UnsupportedType, noCharacters);
  return state.flattener.holdsText(path, constant);
}

} // namespace f90cuda::regions
