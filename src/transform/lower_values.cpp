// Values: their subscripts, temporaries and operators.
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "ir/print.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

bool isUnstable(const ExprPtr &lowered) {
  return analysis::readsArray(lowered) || contains(lowered, analysis::isRandomDraw);
}

std::vector<ExprPtr> conformed(std::vector<ExprPtr> extents, const std::vector<ExprPtr> &others) {
  if (extents.empty()) return others;
  for (std::size_t dimension = 0; dimension < std::min(extents.size(), others.size()); ++dimension)
    if (!constantOf(extents[dimension]) && constantOf(others[dimension]) &&
        constantOf(others[dimension]) < analysis::fewIterations)
      extents[dimension] = others[dimension];
  return extents;
}

Value Lowering::fromScalar(const ExprPtr &lowered) {
  return {.type = lowered->type, .at = [lowered](const Subscripts &, Body &) { return lowered; }};
}

Value Lowering::fromOffsets(Type type, std::vector<ExprPtr> extents,
                            std::function<ExprPtr(const Subscripts &, Body &)> element) {
  std::vector<ExprPtr> lowers(extents.size(), integer(1));
  return {.type = type,
          .lowers = std::move(lowers),
          .extents = std::move(extents),
          .at = [element = std::move(element)](Subscripts offsets, Body &out) {
            for (ExprPtr &offset : offsets) offset = offset - integer(1, offset->type);
            return element(offsets, out);
          }};
}

Value Lowering::rebased(Value value, const std::vector<ExprPtr> &lowers) {
  if (std::ranges::equal(lowers, value.lowers,
                         [](const ExprPtr &a, const ExprPtr &b) { return equal(a, b); }))
    return value;
  value.at = [at = value.at, old = value.lowers, lowers](Subscripts subscripts, Body &out) {
    for (std::size_t dimension = 0; dimension < subscripts.size(); ++dimension)
      subscripts[dimension] =
          analysis::toExpr(analysis::expand(subscripts[dimension] + old[dimension] - lowers[dimension]));
    return at(subscripts, out);
  };
  value.lowers = lowers;
  return value;
}

Subscripts Lowering::subscriptsAt(const Value &value, const Subscripts &offsets) {
  Subscripts subscripts;
  for (int dimension = 0; dimension < value.rank(); ++dimension)
    subscripts.push_back(value.lowers[dimension] + offsets[dimension]);
  return subscripts;
}

ExprPtr Lowering::read(const Value &value, const Subscripts &subscripts, Body &out) {
  const ExprPtr element = value.at(subscripts, out);
  return value.isVariable ? flattener_.flatten(element) : element;
}

ExprPtr Lowering::readAt(const Value &value, const Subscripts &offsets, Body &out) {
  return read(value, subscriptsAt(value, offsets), out);
}

ExprPtr Lowering::sizeOf(const Value &value) {
  ExprPtr size = integer(1);
  for (const ExprPtr &extent : value.extents) {
    if (!extent) throw Refusal("the size of an assumed-size array is not known");
    size = size * extent;
  }
  return size;
}

Subscripts Lowering::unravel(ExprPtr position, const std::vector<ExprPtr> &extents) {
  Subscripts offsets;
  position = convert(position, indexType);
  for (std::size_t dimension = 0; dimension + 1 < extents.size(); ++dimension) {
    const ExprPtr extent = maximum(extents[dimension], integer(1));
    offsets.push_back(intrinsic("mod", indexType, {position, extent}));
    position = binary(Op::Divide, position, extent);
  }
  offsets.push_back(position);
  return offsets;
}

ExprPtr Lowering::ravel(const Subscripts &offsets, const std::vector<ExprPtr> &extents) {
  ExprPtr position = convert(offsets.back(), indexType);
  for (std::size_t dimension = offsets.size() - 1; dimension-- > 0;)
    position = offsets[dimension] + extents[dimension] * position;
  return position;
}

Variable &Lowering::newTemporary(const std::string &name, Type type) {
  Variable &variable = draft_.newVariable(name, type);
  std::set<int> &fresh = draft_.freshIn[&variable] = {loops_.begin(), loops_.end()};
  for (const Frame &call : frames_)
    if (call.procedure) fresh.insert(call.returnLabel);
  return variable;
}

ExprPtr Lowering::saved(const ExprPtr &lowered, const std::string &name, Body &out) {
  ExprPtr copy = reference(&newTemporary(name, lowered->type));
  out.push_back(set(copy, lowered));
  return copy;
}

ExprPtr Lowering::stable(const ExprPtr &lowered, Body &out) {
  if (isUnstable(lowered)) return saved(lowered, "index", out);
  walk(lowered, [&](const ExprPtr &node) {
    if (node->op == Op::Variable) frame().pinned.insert(node->variable);
  });
  return lowered;
}

Value Lowering::temporary(const std::string &name, Type type, const std::vector<ExprPtr> &extents,
                          Body &out) {
  type.polymorphic = false;
  if (!isPlain(type) || type.category == Category::Character || (type.derived && type.derived->finalizable))
    throw Refusal("kernels cannot hold '" + name + "', of type " + toString(type));
  Variable &variable = newTemporary(name, type);
  for (const ExprPtr &extent : extents) {
    if (!extent) throw Refusal("the size of an assumed-size array is not known");
    variable.shape = Shape::Explicit;
    variable.bounds.push_back({integer(1), extent});
  }
  // The bounds are final only once scalars have been substituted, so they stay in a statement until then.
  if (!extents.empty())
    for (const Variable *leaf : flattener_.leavesOf(reference(&variable))) {
      out.push_back({.kind = Kind::Allocate, .location = location_, .locals = {leaf}});
      for (const Bounds &bounds : leaf->bounds) out.back().reads.push_back(bounds.upper);
    }
  return {.type = type,
          .lowers = std::vector(extents.size(), integer(1)),
          .extents = extents,
          .at =
              [path = reference(&variable)](const Subscripts &subscripts, Body &) {
                return subscripts.empty() ? path : element(path, subscripts);
              },
          .isVariable = true,
          .strided = true};
}

Value Lowering::materialized(const Value &value, Body &out) {
  Value copy = temporary("value", value.type, value.extents, out);
  forEachElement(value.extents, true, out,
                 [&](const Subscripts &offsets, Body &body) { copyElement(copy, value, offsets, body); });
  return copy;
}

ExprPtr Lowering::subscript(const ExprPtr &expr, Body &out) {
  if (analysis::isTransparent(*expr)) return subscript(expr->args[0], out);
  const ExprPtr lowered = scalar(expr, out);
  return binding_ ? stable(lowered, out) : lowered;
}

Value Lowering::operand(const ExprPtr &expr, bool ofArray, Body &out) {
  Value result = value(expr, out);
  if (!ofArray || result.rank() > 0) return result;
  if (result.type.category == Category::Derived) return materialized(result, out);
  const ExprPtr lowered = read(result, {}, out);
  const bool mayBeStored = contains(lowered, [&](const Expr &node) {
    const HostData *data =
        node.op == Op::Variable && node.rank > 0 ? draft_.hostData(node.variable) : nullptr;
    return data ? rootOf(data->designator) == beingAssigned_
                : node.variable && node.variable == beingAssigned_;
  });
  return fromScalar(mayBeStored ? saved(lowered, "value", out) : lowered);
}

Value Lowering::elementwise(const ExprPtr &expr, Body &out) {
  if ((expr->op == Op::Equal || expr->op == Op::NotEqual) &&
      expr->args[0]->type.category == Category::Character) {
    const ExprPtr matches = textsMatch(expr->args[0], expr->args[1], out);
    return fromScalar(expr->op == Op::Equal ? matches : logicalNot(matches));
  }
  if (expr->op == Op::Parentheses && expr->type.category == Category::Derived && !expr->type.polymorphic)
    return materialized(value(expr->args[0], out), out);
  if (!isKernelType(expr->type)) throw Refusal("kernels have no type " + toString(expr->type));
  std::vector<std::optional<Value>> operands;
  std::vector<ExprPtr> extents;
  bool costly = false;
  const bool takesOptional = expr->name == "max" || expr->name == "min" || expr->name == "ishftc";
  for (int position = 0; position < std::ssize(expr->args); ++position) {
    const ExprPtr arg =
        takesOptional && position >= 2 ? optionalArgument(*expr, position, out) : expr->args[position];
    operands.push_back(arg ? std::optional(operand(arg, expr->rank > 0, out)) : std::nullopt);
    if (arg) extents = conformed(extents, operands.back()->extents);
    costly = costly || (arg && operands.back()->costly);
  }
  const auto compute = [this, expr, operands](const Subscripts &offsets, Body &body) {
    std::vector<ExprPtr> args;
    args.reserve(operands.size());
    for (const auto &each : operands) args.push_back(each ? readAt(*each, offsets, body) : nullptr);
    if (expr->op == Op::Intrinsic) return elementalIntrinsic(*expr, std::move(args));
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

Value Lowering::value(const ExprPtr &expr, Body &out) {
  switch (expr->op) {
  case Op::Constant:
    if (!isKernelType(expr->type)) throw Refusal("kernels have no type " + toString(expr->type));
    return fromScalar(expr);
  case Op::Variable: return variableValue(expr->variable, out);
  case Op::Component: return componentOf(value(expr->args[0], out), expr->variable);
  case Op::Index: return section(*expr, out);
  case Op::RealPart:
  case Op::ImaginaryPart: return complexPart(expr, out);
  case Op::LowerBound:
  case Op::UpperBound:
  case Op::Extent: {
    const Value array = value(expr->args[0], out);
    const ExprPtr &extent = array.extents[expr->dimension];
    const ExprPtr lower = convert(array.lowers[expr->dimension], indexType);
    if (expr->op == Op::LowerBound) return fromScalar(lower);
    if (!extent) throw Refusal("the size of an assumed-size array is not known");
    return fromScalar(convert(expr->op == Op::Extent ? extent : lower + extent - integer(1), indexType));
  }
  case Op::Intrinsic: return intrinsicValue(expr, out);
  case Op::Call: return call(*expr, out);
  case Op::ArrayLiteral: return literal(expr, out);
  case Op::StructureLiteral: return structure(*expr, out);
  case Op::Substring: throw Refusal("kernels have no type " + toString(expr->type));
  case Op::Triplet:
  case Op::Address:
  case Op::ImpliedDo:
  case Op::ProcedureName:
  case Op::Unknown:
    throw Refusal("an expression is not understood (line " + std::to_string(location_.line) + ")");
  default: return elementwise(expr, out);
  }
}

ExprPtr Lowering::scalar(const ExprPtr &expr, Body &out) { return read(value(expr, out), {}, out); }

} // namespace f90cuda::transform
