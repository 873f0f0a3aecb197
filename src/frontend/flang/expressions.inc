#include "frontend/flang/expressions.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <bit>

namespace f90cuda::frontend {
namespace {

/// What an operation is in the IR: an Op, or an intrinsic of that name.
struct Operator {
  ir::Op op = ir::Op::Intrinsic;
  const char *name = "";
};

template <typename T, common::TypeCategory From> Operator operatorOf(const evaluate::Convert<T, From> &) {
  return {ir::Op::Convert};
}
template <typename T> Operator operatorOf(const evaluate::Parentheses<T> &) { return {ir::Op::Parentheses}; }
template <typename T> Operator operatorOf(const evaluate::Negate<T> &) { return {ir::Op::Negate}; }
template <typename T> Operator operatorOf(const evaluate::Add<T> &) { return {ir::Op::Add}; }
template <typename T> Operator operatorOf(const evaluate::Subtract<T> &) { return {ir::Op::Subtract}; }
template <typename T> Operator operatorOf(const evaluate::Multiply<T> &) { return {ir::Op::Multiply}; }
template <typename T> Operator operatorOf(const evaluate::Divide<T> &) { return {ir::Op::Divide}; }
template <typename T> Operator operatorOf(const evaluate::Power<T> &) { return {ir::Op::Power}; }
template <typename T> Operator operatorOf(const evaluate::RealToIntPower<T> &) { return {ir::Op::Power}; }
template <int Kind> Operator operatorOf(const evaluate::Not<Kind> &) { return {ir::Op::Not}; }
template <int Kind> Operator operatorOf(const evaluate::Concat<Kind> &) { return {.name = "concat"}; }
template <int Kind> Operator operatorOf(const evaluate::SetLength<Kind> &) { return {.name = "set_length"}; }
template <int Kind> Operator operatorOf(const evaluate::ComplexConstructor<Kind> &) {
  return {.name = "cmplx"};
}
template <int Kind> Operator operatorOf(const evaluate::ComplexComponent<Kind> &part) {
  return {.name = part.isImaginaryPart ? "aimag" : "real"};
}
template <typename T> Operator operatorOf(const evaluate::Extremum<T> &extremum) {
  return {.name = extremum.ordering == evaluate::Ordering::Greater ? "max" : "min"};
}

ir::Op opOf(common::LogicalOperator logical) {
  switch (logical) {
  case common::LogicalOperator::And: return ir::Op::And;
  case common::LogicalOperator::Or: return ir::Op::Or;
  case common::LogicalOperator::Eqv: return ir::Op::Equivalent;
  default: return ir::Op::NotEquivalent;
  }
}

ir::Op opOf(common::RelationalOperator relation) {
  switch (relation) {
  case common::RelationalOperator::LT: return ir::Op::Less;
  case common::RelationalOperator::LE: return ir::Op::LessEqual;
  case common::RelationalOperator::EQ: return ir::Op::Equal;
  case common::RelationalOperator::NE: return ir::Op::NotEqual;
  case common::RelationalOperator::GE: return ir::Op::GreaterEqual;
  default: return ir::Op::Greater;
  }
}

template <int Kind> Operator operatorOf(const evaluate::LogicalOperation<Kind> &operation) {
  return {opOf(operation.logicalOperator)};
}
template <typename T> Operator operatorOf(const evaluate::Relational<T> &relation) {
  return {opOf(relation.opr)};
}

ir::ExprPtr apply(Operator operation, ir::Type type, const ir::ExprPtr &left, const ir::ExprPtr &right) {
  if (operation.op == ir::Op::Convert) return ir::convert(left, type);
  ir::Expr result{
      .op = operation.op, .type = type, .rank = left->rank, .args = {left}, .name = operation.name};
  if (right) {
    result.rank = std::max(result.rank, right->rank);
    result.args.push_back(right);
  }
  return ir::makeExpr(std::move(result));
}

template <typename Real> double doubleOf(const Real &real) {
  if constexpr (Real::binaryPrecision == std::numeric_limits<float>::digits)
    return std::bit_cast<float>(static_cast<std::uint32_t>(real.RawBits().ToUInt64()));
  else if constexpr (Real::binaryPrecision == std::numeric_limits<double>::digits)
    return std::bit_cast<double>(real.RawBits().ToUInt64());
  else
    return std::strtod(real.DumpHexadecimal().c_str(), nullptr);
}

template <common::TypeCategory Category, typename Scalar> ir::Value valueOf(const Scalar &scalar) {
  if constexpr (Category == common::TypeCategory::Real)
    return doubleOf(scalar);
  else if constexpr (Category == common::TypeCategory::Complex)
    return std::complex<double>{doubleOf(scalar.REAL()), doubleOf(scalar.AIMAG())};
  else if constexpr (Category == common::TypeCategory::Logical)
    return std::int64_t{scalar.IsTrue()};
  else if constexpr (Category == common::TypeCategory::Character)
    return std::string(scalar.begin(), scalar.end());
  else
    return scalar.ToInt64();
}

ir::ExprPtr literal(ir::Type type, ir::Value value) {
  return ir::makeExpr({.op = ir::Op::Constant, .type = type, .value = std::move(value)});
}

ir::ExprPtr arrayLiteral(ir::Type type, std::vector<ir::ExprPtr> values,
                         const evaluate::ConstantSubscripts &shape) {
  ir::Expr result{.op = ir::Op::ArrayLiteral, .type = type, .rank = 1, .args = std::move(values)};
  if (shape.size() > 1) {
    result.rank = static_cast<int>(shape.size());
    result.extents = shape;
  }
  return ir::makeExpr(std::move(result));
}

ir::ExprPtr impliedDo(const ir::Variable *index, ir::Type type, std::vector<ir::ExprPtr> range,
                      const std::vector<ir::ExprPtr> &values) {
  range.insert(range.end(), values.begin(), values.end());
  return ir::makeExpr(
      {.op = ir::Op::ImpliedDo, .type = type, .rank = 1, .args = std::move(range), .variable = index});
}

/// Flang lists inherited components one by one, unless the constructor names the parent.
ir::ExprPtr structureLiteral(ir::Type type, const std::map<const ir::Variable *, ir::ExprPtr> &values) {
  ir::Expr result{.op = ir::Op::StructureLiteral, .type = type};
  for (const ir::Variable *member : type.derived->components) {
    const bool isParent = type.derived->extends && result.args.empty();
    if (const auto value = values.find(member); value != values.end())
      result.args.push_back(value->second);
    else
      result.args.push_back(isParent && member->type.derived ? structureLiteral(member->type, values)
                                                             : nullptr);
  }
  return ir::makeExpr(std::move(result));
}

void collectDesignators(const ir::ExprPtr &expr, std::vector<ir::ExprPtr> &found) {
  if (!expr) return;
  if (ir::isDesignator(*expr)) return found.push_back(expr);
  collectDesignators(expr->callee, found);
  for (const ir::ExprPtr &arg : expr->args) collectDesignators(arg, found);
}

} // namespace

ir::ExprPtr unknown(ir::Type type, int rank, const std::vector<ir::ExprPtr> &parts) {
  ir::Expr result{.op = ir::Op::Unknown, .type = type, .rank = rank};
  for (const ir::ExprPtr &part : parts) collectDesignators(part, result.args);
  return ir::makeExpr(std::move(result));
}

template <typename Variant> ir::ExprPtr Expressions::alternative(const Variant &choice) {
  ir::ExprPtr result;
  dispatch(choice, [&](const auto &held) { result = this->node(held); });
  return result;
}

template <typename T> ir::ExprPtr Expressions::lower(const evaluate::Expr<T> &expr) {
  if constexpr (requires { requires T::category == common::TypeCategory::Unsigned; })
    return unknown({}, expr.Rank(), {});
  else
    return alternative(expr.u);
}

template <typename Derived, typename T, typename... Operands>
ir::ExprPtr Expressions::node(const evaluate::Operation<Derived, T, Operands...> &operation) {
  const ir::ExprPtr left = lower(operation.left());
  ir::ExprPtr right;
  if constexpr (sizeof...(Operands) > 1) right = lower(operation.right());
  return apply(operatorOf(operation.derived()), entities_.typeOf(operation.derived().GetType()), left, right);
}

template <typename T> ir::ExprPtr Expressions::node(const evaluate::Constant<T> &constant) {
  const ir::Type type = entities_.typeOf(constant.GetType());
  // Flang folds SPREAD to any size. The statement is left to gfortran, which does not.
  constexpr std::size_t mostElements = 1 << 20;
  if (procedure_ && constant.size() > mostElements) return unknown(type, constant.Rank(), {});
  Values elements;
  if constexpr (T::category == common::TypeCategory::Derived) {
    for (const auto &element : constant.values()) elements.push_back(structure(type, element));
  } else if constexpr (T::category == common::TypeCategory::Character) {
    evaluate::ConstantSubscripts at = constant.lbounds();
    for (std::size_t left = constant.size(); left > 0; --left, constant.IncrementSubscripts(at))
      elements.push_back(literal(type, valueOf<T::category>(constant.At(at))));
  } else {
    for (const auto &element : constant.values())
      elements.push_back(literal(type, valueOf<T::category>(element)));
  }
  return constant.Rank() == 0 ? elements.at(0) : arrayLiteral(type, std::move(elements), constant.shape());
}

template <typename T>
Expressions::Values Expressions::values(const evaluate::ArrayConstructorValues<T> &list, ir::Type type) {
  Values result;
  for (const evaluate::ArrayConstructorValue<T> &value : list) {
    const auto *loop = std::get_if<evaluate::ImpliedDo<T>>(&value.u);
    if (!loop) {
      result.push_back(lower(std::get_if<evaluate::Expr<T>>(&value.u)));
      continue;
    }
    const Values range{lower(loop->lower()), lower(loop->upper()), lower(loop->stride())};
    const ir::Variable *index = indices_.emplace_back(entities_.indexOf(loop->name(), procedure_));
    result.push_back(impliedDo(index, type, range, values(loop->values(), type)));
    indices_.pop_back();
  }
  return result;
}

template <typename T> ir::ExprPtr Expressions::node(const evaluate::ArrayConstructor<T> &constructor) {
  const ir::Type type = entities_.typeOf(constructor.GetType());
  return arrayLiteral(type, values(constructor, type), {});
}

template <typename T> ir::ExprPtr Expressions::node(const evaluate::Designator<T> &designator) {
  return alternative(designator.u);
}

template <typename T> ir::ExprPtr Expressions::node(const evaluate::FunctionRef<T> &function) {
  return call(function, entities_.typeOf(function.GetType()));
}

ir::ExprPtr Expressions::node(const evaluate::Relational<evaluate::SomeType> &relation) {
  return alternative(relation.u);
}

ir::ExprPtr Expressions::node(const evaluate::StructureConstructor &constructor) {
  return structure(entities_.typeOf(constructor.GetType()), constructor.values());
}

ir::ExprPtr Expressions::structure(ir::Type type, const evaluate::StructureConstructorValues &values) {
  // Of an intrinsic module: IEEE_QUIET_NAN or C_NULL_PTR.
  if (!type.derived) return ir::intrinsic("opaque_constant", type, {});
  std::map<const ir::Variable *, ir::ExprPtr> members;
  for (const auto &[symbol, value] : values)
    if (isVariable(*symbol)) members[entities_.componentOf(*symbol)] = lower(value.value());
  return structureLiteral(type, members);
}

ir::ExprPtr Expressions::node(const evaluate::BOZLiteralConstant &bits) {
  return ir::integer(static_cast<std::int64_t>(bits.ToUInt64()));
}

ir::ExprPtr Expressions::node(const evaluate::NullPointer & /*null*/) {
  return ir::intrinsic("null", {}, {});
}

ir::ExprPtr Expressions::node(const evaluate::ImpliedDoIndex &index) {
  const auto found = std::find_if(indices_.rbegin(), indices_.rend(), [&](const ir::Variable *variable) {
    return variable->name == index.name.ToString();
  });
  if (found == indices_.rend()) return unknown(ir::indexType, 0, {});
  if (procedure_) procedure_->spellings[*found] = (*found)->name;
  return ir::reference(*found);
}

} // namespace f90cuda::frontend
