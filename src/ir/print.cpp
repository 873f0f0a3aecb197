#include "ir/print.h"

#include "ir/build.h"

#include <charconv>
#include <span>

namespace f90cuda::ir {
namespace {

/// Fortran's, from the loosest to the tightest.
enum class Precedence : std::uint8_t { Equivalence, Or, And, Not, Comparison, Sum, Product, Power, Primary };

struct Operator {
  const char *symbol = "";
  Precedence precedence = Precedence::Primary;
};

Operator operatorOf(Op op) {
  switch (op) {
  case Op::Negate:
  case Op::Subtract: return {"-", Precedence::Sum};
  case Op::Not: return {".not.", Precedence::Not};
  case Op::Add: return {"+", Precedence::Sum};
  case Op::Multiply: return {"*", Precedence::Product};
  case Op::Divide: return {"/", Precedence::Product};
  case Op::Power: return {"**", Precedence::Power};
  case Op::Less: return {"<", Precedence::Comparison};
  case Op::LessEqual: return {"<=", Precedence::Comparison};
  case Op::Equal: return {"==", Precedence::Comparison};
  case Op::NotEqual: return {"/=", Precedence::Comparison};
  case Op::GreaterEqual: return {">=", Precedence::Comparison};
  case Op::Greater: return {">", Precedence::Comparison};
  case Op::And: return {".and.", Precedence::And};
  case Op::Or: return {".or.", Precedence::Or};
  case Op::Equivalent: return {".eqv.", Precedence::Equivalence};
  case Op::NotEquivalent: return {".neqv.", Precedence::Equivalence};
  default: return {};
  }
}

/// Printing must survive a malformed tree, because the verifier quotes what it rejects.
ExprPtr argOf(const Expr &expr, std::size_t index) {
  return index < expr.args.size() ? expr.args[index] : nullptr;
}

template <class Named> std::string nameOf(const Named *named) { return named ? named->name : "?"; }

bool isIntegerConversion(const Expr &expr) {
  return expr.op == Op::Convert && expr.type.isInteger() && argOf(expr, 0) && expr.args[0]->type.isInteger();
}

Precedence precedenceOf(const Expr &expr) {
  if (isIntegerConversion(expr)) return precedenceOf(*expr.args[0]);
  return operatorOf(expr.op).precedence;
}

/// An operand that may be as loose as `loosest` without parentheses.
std::string operand(const ExprPtr &expr, Precedence loosest) {
  if (!expr) return "?";
  const std::string text = toString(expr);
  const bool isNegative = text.starts_with('-') && loosest > Precedence::Sum;
  return precedenceOf(*expr) < loosest || isNegative ? "(" + text + ")" : text;
}

Precedence tighter(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

std::string operation(const Expr &expr) {
  const auto [symbol, precedence] = operatorOf(expr.op);
  if (expr.op == Op::Negate || expr.op == Op::Not)
    return symbol + operand(argOf(expr, 0), tighter(precedence));
  const bool groupsRight = expr.op == Op::Power;
  return operand(argOf(expr, 0), groupsRight ? tighter(precedence) : precedence) + symbol +
         operand(argOf(expr, 1), groupsRight ? precedence : tighter(precedence));
}

/// Absent trailing items are dropped, and absent inner ones leave a gap.
std::string list(std::span<const ExprPtr> items) {
  while (!items.empty() && !items.back()) items = items.first(items.size() - 1);
  std::string text;
  for (const ExprPtr &item : items) text += (&item == items.data() ? "" : ",") + toString(item);
  return text;
}

std::string listFrom(const Expr &expr, std::size_t first) {
  return list(std::span(expr.args).subspan(std::min(first, expr.args.size())));
}

std::string realNumber(double value, int kind) {
  char buffer[32];
  char *end = kind == 4 ? std::to_chars(buffer, std::end(buffer), static_cast<float>(value)).ptr
                        : std::to_chars(buffer, std::end(buffer), value).ptr;
  const std::string text(buffer, end);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string constant(const Expr &expr) {
  if (const auto *value = std::get_if<std::int64_t>(&expr.value)) {
    if (expr.type.category == Category::Logical) return *value != 0 ? ".true." : ".false.";
    return std::to_string(*value);
  }
  if (const auto *value = std::get_if<double>(&expr.value)) return realNumber(*value, expr.type.kind);
  if (const auto *value = std::get_if<std::complex<double>>(&expr.value))
    return "(" + realNumber(value->real(), expr.type.kind) + "," + realNumber(value->imag(), expr.type.kind) +
           ")";
  std::string text = "'";
  for (const char c : std::get<std::string>(expr.value)) text.append(c == '\'' ? 2 : 1, c);
  return text + "'";
}

std::string conversion(const Expr &expr) {
  const std::string value = toString(argOf(expr, 0));
  switch (expr.type.category) {
  case Category::Integer: return isIntegerConversion(expr) ? value : "int(" + value + ")";
  case Category::Real: return (expr.type.kind == 8 ? "dble(" : "real(") + value + ")";
  case Category::Complex: return "cmplx(" + value + ")";
  case Category::Logical: return "logical(" + value + ")";
  default: return "convert(" + value + ")";
  }
}

std::string boundInquiry(const std::string &name, const Expr &expr) {
  return name + "(" + toString(argOf(expr, 0)) + "," + std::to_string(expr.dimension + 1) + ")";
}

std::string calleeName(const Expr &call) {
  if (!call.callee) return nameOf(call.procedure);
  return toString(call.callee) + (call.name.empty() ? "" : "%" + call.name);
}

std::string stepSuffix(const char *separator, const ExprPtr &step) {
  return !step || constantOf(step) == 1 ? "" : separator + toString(step);
}

std::string arrayLiteral(const Expr &expr) {
  std::string values = "[" + list(expr.args) + "]";
  if (expr.extents.size() < 2) return values;
  std::string extents;
  for (const std::int64_t extent : expr.extents)
    extents += (extents.empty() ? "" : ",") + std::to_string(extent);
  return "reshape(" + values + ",[" + extents + "])";
}

} // namespace

std::string toString(const ExprPtr &pointer) {
  if (!pointer) return "";
  const Expr &expr = *pointer;
  const auto arg = [&](std::size_t index) { return toString(argOf(expr, index)); };
  switch (expr.op) {
  case Op::Constant: return constant(expr);
  case Op::Variable: return nameOf(expr.variable);
  case Op::Component: return arg(0) + "%" + nameOf(expr.variable);
  case Op::Index: return arg(0) + "(" + listFrom(expr, 1) + ")";
  case Op::Triplet: return arg(0) + ":" + arg(1) + stepSuffix(":", argOf(expr, 2));
  case Op::Substring: return arg(0) + "(" + arg(1) + ":" + arg(2) + ")";
  case Op::RealPart: return arg(0) + "%re";
  case Op::ImaginaryPart: return arg(0) + "%im";
  case Op::LowerBound: return boundInquiry("lbound", expr);
  case Op::UpperBound: return boundInquiry("ubound", expr);
  case Op::Extent: return boundInquiry("size", expr);
  case Op::Address: return "loc(" + arg(0) + ")";
  case Op::Convert: return conversion(expr);
  case Op::Parentheses: return "(" + arg(0) + ")";
  case Op::Intrinsic: return expr.name + "(" + list(expr.args) + ")";
  case Op::Call: return calleeName(expr) + "(" + list(expr.args) + ")";
  case Op::ArrayLiteral: return arrayLiteral(expr);
  case Op::ImpliedDo:
    return "(" + listFrom(expr, 3) + "," + nameOf(expr.variable) + "=" + arg(0) + "," + arg(1) +
           stepSuffix(",", argOf(expr, 2)) + ")";
  case Op::StructureLiteral: return nameOf(expr.type.derived) + "(" + list(expr.args) + ")";
  case Op::ProcedureName: return expr.procedure ? expr.procedure->name : "<procedure>";
  case Op::Unknown: return "<unknown>(" + list(expr.args) + ")";
  default: return operation(expr);
  }
}

std::string toString(const Type &type) {
  const std::string kind = "(" + std::to_string(type.kind) + ")";
  switch (type.category) {
  case Category::Integer: return "integer" + kind;
  case Category::Real: return "real" + kind;
  case Category::Complex: return "complex" + kind;
  case Category::Logical: return "logical" + kind;
  case Category::Character: return "character";
  case Category::Derived: return (type.polymorphic ? "class(" : "type(") + nameOf(type.derived) + ")";
  case Category::Other: break;
  }
  return type.polymorphic ? "class(*)" : "type(*)";
}

} // namespace f90cuda::ir
