#include "regions/lower/expressions.h"

#include "analysis/polynomial.h"
#include "ir/print.h"
#include "regions/lower/calls.h"
#include "regions/lower/constructors.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/intrinsics.h"
#include "regions/lower/texts.h"

namespace f90cuda::regions {

using namespace loops;

Value lowerValue(Lowering &state, const ExprPtr &expr, Body &out) {
  switch (expr->op) {
  case Op::Constant:
    if (!isKernelType(expr->type))
      throw Refusal(RefusalCode::UnsupportedType, "kernels have no type " + toString(expr->type));
    return fromScalar(expr);
  case Op::Variable: return lowerVariable(state, expr->variable, out);
  case Op::Component: return componentOf(state, lowerValue(state, expr->args[0], out), expr->variable);
  case Op::Index: return lowerSection(state, *expr, out);
  case Op::RealPart:
  case Op::ImaginaryPart: return lowerComplexPart(state, expr, out);
  case Op::LowerBound:
  case Op::UpperBound:
  case Op::Extent: {
    const Value array = lowerValue(state, expr->args[0], out);
    const ExprPtr &extent = array.extents[expr->dimension];
    const ExprPtr lower = convert(array.lowers[expr->dimension], indexType);
    if (expr->op == Op::LowerBound) return fromScalar(lower);
    return fromScalar(
        convert(expr->op == Op::Extent ? known(extent) : lower + known(extent) - integer(1), indexType));
  }
  case Op::Intrinsic: return lowerIntrinsic(state, expr, out);
  case Op::Call: return lowerCall(state, *expr, out);
  case Op::ArrayLiteral: return lowerLiteral(state, expr, out);
  case Op::StructureLiteral: return lowerStructure(state, *expr, out);
  case Op::Substring:
    throw Refusal(RefusalCode::UnsupportedType, "kernels have no type " + toString(expr->type));
  case Op::Triplet:
  case Op::Address:
  case Op::ImpliedDo:
  case Op::ProcedureName:
  case Op::Unknown:
    throw Refusal(RefusalCode::UnsupportedConstruct, "an expression is not understood" + state.emit.line());
  default: return lowerElementwise(state, expr, out);
  }
}

ExprPtr lowerScalar(Lowering &state, const ExprPtr &expr, Body &out) {
  return readElement(state, lowerValue(state, expr, out), {}, out);
}

ExprPtr lowerSubscript(Lowering &state, const ExprPtr &expr, Body &out) {
  if (analysis::isTransparent(*expr)) return lowerSubscript(state, expr->args[0], out);
  const ExprPtr lowered = lowerScalar(state, expr, out);
  return state.isBinding ? stable(state, lowered, out) : lowered;
}

Value lowerOperand(Lowering &state, const ExprPtr &expr, bool ofArray, Body &out) {
  Value result = lowerValue(state, expr, out);
  if (!ofArray || result.rank() > 0) return result;
  if (result.type.category == Category::Derived) return materialized(state, result, out);
  const ExprPtr lowered = readElement(state, result, {}, out);
  const bool mayBeStored = contains(lowered, [&](const Expr &node) {
    const HostData *data =
        node.op == Op::Variable && node.rank > 0 ? state.region.host.find(node.variable) : nullptr;
    return data ? rootOf(data->designator) == state.beingAssigned
                : node.variable && node.variable == state.beingAssigned;
  });
  return fromScalar(mayBeStored ? state.emit.saved(lowered, "value", out) : lowered);
}

Value lowerElementwise(Lowering &state, const ExprPtr &expr, Body &out) {
  if ((expr->op == Op::Equal || expr->op == Op::NotEqual) &&
      expr->args[0]->type.category == Category::Character) {
    const ExprPtr matches = textsMatch(state, expr->args[0], expr->args[1], out);
    return fromScalar(expr->op == Op::Equal ? matches : logicalNot(matches));
  }
  if (expr->op == Op::Parentheses && expr->type.category == Category::Derived && !expr->type.polymorphic)
    return materialized(state, lowerValue(state, expr->args[0], out), out);
  if (!isKernelType(expr->type))
    throw Refusal(RefusalCode::UnsupportedType, "kernels have no type " + toString(expr->type));
  std::vector<std::optional<Value>> operands;
  std::vector<ExprPtr> extents;
  bool costly = false;
  const bool takesOptional = infoOf(*expr).mayOmitLater;
  for (int position = 0; position < std::ssize(expr->args); ++position) {
    const ExprPtr arg =
        takesOptional && position >= 2 ? optionalArgument(state, *expr, position, out) : expr->args[position];
    operands.push_back(arg ? std::optional(lowerOperand(state, arg, expr->rank > 0, out)) : std::nullopt);
    if (arg) extents = conformed(extents, operands.back()->extents);
    costly = costly || (arg && operands.back()->costly);
  }
  const auto compute = [&state, expr, operands](const Subscripts &offsets, Body &body) {
    std::vector<ExprPtr> args;
    args.reserve(operands.size());
    for (const auto &each : operands) args.push_back(each ? readAt(state, *each, offsets, body) : nullptr);
    if (expr->op == Op::Intrinsic) return elementalIntrinsic(state, *expr, std::move(args));
    if (expr->op == Op::Not) return logicalNot(args[0]);
    if (args.size() == 2) return binary(expr->op, args[0], args[1]);
    if (expr->op == Op::Convert && constantOf(args[0])) return convert(args[0], expr->type);
    return makeExpr({.op = expr->op, .type = expr->type, .args = std::move(args)});
  };
  if (extents.empty()) return fromScalar(compute({}, out));
  Value result = fromOffsets(expr->type, extents, compute);
  result.costly = costly;
  return result;
}

} // namespace f90cuda::regions
