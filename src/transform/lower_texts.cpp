// Kernels have no characters, but they often test an option's name. The host makes such a comparison.
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

constexpr const char *noCharacters = "kernels have no type character";

std::string trimmed(const Expr &constant) {
  const auto &text = std::get<std::string>(constant.value);
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

} // namespace

Value Lowering::text(const ExprPtr &expr, Body &out) {
  if (expr->op == Op::Variable && !isAbsent(expr) && binding(expr->variable))
    return **binding(expr->variable);
  Value result{.type = expr->type,
               .at = [](const Subscripts &, Body &) -> ExprPtr { throw Refusal(noCharacters); }};
  const Variable *root = rootOf(expr);
  const bool isCallees = root && root->owner && !binding(root) &&
                         std::ranges::count(frames_, root->owner, &Frame::procedure) != 0;
  if (expr->op == Op::Constant) result.whole = expr;
  const bool mayBeAbsent = expr->variable && (expr->variable->optional || expr->variable->isIndirect());
  const bool isHosts = root && !isCallees && root->storage != Storage::Constant;
  const bool isPlainPath = expr->variable && !analysis::readsArray(expr);
  if (!mayBeAbsent && expr->rank == 0 && !(isHosts && isPlainPath)) return result;
  // A callee can ask for its shape, and whether it is there.
  if (!isHosts) throw Refusal(noCharacters);
  const Value variable = value(expr, out);
  result.lowers = variable.lowers;
  result.extents = variable.extents;
  result.origin = variable.origin;
  if (isPlainPath && expr->rank == 0) result.whole = variable.whole;
  return result;
}

ExprPtr Lowering::textsMatch(const ExprPtr &left, const ExprPtr &right, Body &out) {
  const auto known = [&](const ExprPtr &expr) {
    ExprPtr whole = text(expr->op == Op::Intrinsic && expr->name == "trim" ? expr->args[0] : expr, out).whole;
    if (!whole || whole->type.kind != 1) throw Refusal(noCharacters);
    return whole;
  };
  ExprPtr path = known(left);
  ExprPtr constant = known(right);
  if (path->op == Op::Constant) std::swap(path, constant);
  if (path->op == Op::Constant) return logical(trimmed(*path) == trimmed(*constant));
  // Numbers that share its storage may be on the device.
  const Variable &root = *rootOf(path);
  const auto isPlainLetter = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
  };
  if (constant->op != Op::Constant || !std::ranges::all_of(trimmed(*constant), isPlainLetter) ||
      root.equivalenced || root.storage == Storage::Common || root.storage == Storage::Temporary)
    throw Refusal(noCharacters);
  return flattener_.holdsText(path, constant);
}

} // namespace f90cuda::transform
