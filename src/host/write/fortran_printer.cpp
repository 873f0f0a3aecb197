#include "host/write/fortran_printer.h"

#include "facts/safe_evaluation.h"
#include "facts/visibility.h"
#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/print.h"
#include "ir/walk.h"
#include "support/strings.h"

#include <array>
#include <charconv>
#include <stdexcept>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

constexpr int primary = 100;

struct Operator {
  const char *text;
  int precedence;
};

Operator operatorOf(Op op) {
  switch (op) {
  case Op::Power: return {"**", 8};
  case Op::Multiply: return {"*", 7};
  case Op::Divide: return {"/", 7};
  case Op::Negate: return {"-", 6};
  case Op::Add: return {" + ", 6};
  case Op::Subtract: return {" - ", 6};
  case Op::Less: return {" < ", 5};
  case Op::LessEqual: return {" <= ", 5};
  case Op::Equal: return {" == ", 5};
  case Op::NotEqual: return {" /= ", 5};
  case Op::GreaterEqual: return {" >= ", 5};
  case Op::Greater: return {" > ", 5};
  case Op::Not: return {".not. ", 4};
  case Op::And: return {" .and. ", 3};
  case Op::Or: return {" .or. ", 2};
  case Op::Equivalent: return {" .eqv. ", 1};
  case Op::NotEquivalent: return {" .neqv. ", 1};
  default: return {nullptr, primary};
  }
}

bool isWidening(const Expr &expr) {
  return expr.op == Op::Convert && expr.type.isInteger() && expr.args[0]->type.isInteger() &&
         expr.args[0]->type.kind >= 4 && expr.args[0]->type.kind <= expr.type.kind;
}

bool isSmallConstant(const ExprPtr &expr) {
  const auto value = constantOf(expr);
  return value && expr->type.isInteger() && *value > -(1 << 30) && *value < (1 << 30);
}

/// The inquiry's value if the declaration gives it, or else a simpler inquiry, or null.
ExprPtr simplified(const Expr &inquiry) {
  const ExprPtr &array = inquiry.args[0];
  const bool whole = array->op == Op::Variable || (array->op == Op::Component && array->args[0]->rank == 0);
  if (!whole) {
    if (inquiry.op == Op::Extent) return nullptr;
    return inquiry.op == Op::LowerBound ? integer(1) : ir::inquiry(Op::Extent, array, inquiry.dimension);
  }
  const Variable &variable = *array->variable;
  if (variable.shape == Shape::Deferred || variable.storage == Storage::Associate ||
      inquiry.dimension >= variable.rank())
    return nullptr;
  const auto lower = constantOf(variable.bounds[inquiry.dimension].lower);
  const auto upper = constantOf(variable.bounds[inquiry.dimension].upper);
  const bool unbounded = variable.shape == Shape::AssumedSize && inquiry.dimension == variable.rank() - 1;
  if (unbounded && inquiry.op == Op::Extent) return integer(1);
  if (unbounded && inquiry.op == Op::UpperBound) return ir::inquiry(Op::LowerBound, array, inquiry.dimension);
  // LBOUND is 1 for an empty dimension, whatever was declared.
  if (inquiry.op == Op::LowerBound && (lower == 1 || (lower && (unbounded || upper >= lower))))
    return integer(*lower);
  if (!lower || !upper || upper < lower) return nullptr;
  return integer(inquiry.op == Op::UpperBound ? *upper : *upper - *lower + 1);
}

} // namespace

std::string FortranPrinter::print(const ExprPtr &expr) {
  if (isDesignator(*expr)) return designator(*expr);
  if (isInquiry(*expr)) return inquiry(*expr, true);
  switch (expr->op) {
  case Op::Constant: return constant(*expr);
  case Op::Address: return address(expr->args[0]);
  case Op::Convert: return conversion(*expr);
  case Op::Parentheses: return "(" + print(expr->args[0]) + ")";
  case Op::Intrinsic: return intrinsic(*expr);
  default:
    if (!operatorOf(expr->op).text)
      throw std::logic_error("'" + toString(expr) + "' cannot be written in host code");
    return operation(*expr, true);
  }
}

std::string FortranPrinter::anyKind(const ExprPtr &expr) {
  if (isSmallConstant(expr)) return std::to_string(*constantOf(expr));
  if (isWidening(*expr) || expr->op == Op::Parentheses) return anyKind(expr->args[0]);
  if (isInquiry(*expr)) return inquiry(*expr, false);
  // A sum could overflow the narrower kind.
  const bool offset = (expr->op == Op::Subtract || (expr->op == Op::Add && !isWidening(*expr->args[0]))) &&
                      isSmallConstant(expr->args[1]);
  return offset ? operation(*expr, false) : print(expr);
}

std::string FortranPrinter::constant(const Expr &expr) {
  const std::string kind = "_" + std::to_string(expr.type.kind);
  if (const auto *whole = std::get_if<std::int64_t>(&expr.value)) {
    if (expr.type.category == Category::Logical) return (*whole != 0 ? ".true." : ".false.") + kind;
    // The most negative number of a kind has no literal.
    const bool mostNegative = expr.type.kind <= 8 && *whole == INT64_MIN >> (64 - 8 * expr.type.kind);
    return mostNegative ? "(" + std::to_string(*whole + 1) + kind + " - 1" + kind + ")"
                        : std::to_string(*whole) + kind;
  }
  if (const auto *text = std::get_if<std::string>(&expr.value)) return "'" + *text + "'";
  const auto *real = std::get_if<double>(&expr.value);
  if (!real) throw std::logic_error("a complex constant cannot be written in host code");
  std::array<char, 32> digits{};
  char *end =
      std::to_chars(digits.data(), digits.data() + digits.size(), *real, std::chars_format::scientific).ptr;
  return std::string(digits.data(), end) + kind;
}

std::string FortranPrinter::designator(const Expr &expr) {
  if (expr.op == Op::Variable) return names_.variable(*expr.variable);
  if (expr.op == Op::Component) {
    ExprPtr parent = expr.args[0];
    while (parent->op == Op::Component && isParentComponent(parent->args[0]->type, *parent->variable))
      parent = parent->args[0];
    return print(parent) + "%" + expr.variable->name;
  }
  const std::string parent = print(expr.args[0]);
  if (expr.op == Op::RealPart || expr.op == Op::ImaginaryPart)
    return parent + (expr.op == Op::RealPart ? "%re" : "%im");
  const auto end = [&](const ExprPtr &value) { return value ? anyKind(value) : ""; };
  if (expr.op == Op::Substring) return parent + "(" + end(expr.args[1]) + ":" + end(expr.args[2]) + ")";
  std::vector<std::string> subscripts;
  for (auto subscript = expr.args.begin() + 1; subscript != expr.args.end(); ++subscript) {
    const auto &args = (*subscript)->args;
    if ((*subscript)->op != Op::Triplet)
      subscripts.push_back(anyKind(*subscript));
    else
      subscripts.push_back(end(args[0]) + ":" + end(args[1]) +
                           (args[2] && constantOf(args[2]) != 1 ? ":" + end(args[2]) : ""));
  }
  return parent + "(" + support::joined(subscripts) + ")";
}

std::string FortranPrinter::inquiry(const Expr &expr, bool exactKind) {
  if (const ExprPtr simpler = simplified(expr)) return exactKind ? print(simpler) : anyKind(simpler);
  const char *name = expr.op == Op::LowerBound ? "lbound" : expr.op == Op::UpperBound ? "ubound" : "size";
  return names_.intrinsic(name) + "(" + print(expr.args[0]) + ", " + std::to_string(expr.dimension + 1) +
         ", 8)";
}

std::string FortranPrinter::conversion(const Expr &expr) {
  const Category category = expr.type.category;
  const char *name = category == Category::Integer ? "int" : category == Category::Real ? "real" : "logical";
  return names_.intrinsic(name) + "(" + print(expr.args[0]) + ", " + std::to_string(expr.type.kind) + ")";
}

std::string FortranPrinter::evenlySpaced(const ExprPtr &first) {
  static const Variable index{.type = indexType};
  names_.adopt(index, names_.local("view", "integer(8)"));
  const ExprPtr &holders = first->args[0]->args[0];
  const ExprPtr &lower = first->args[0]->args[1];
  const ExprPtr upper = ir::inquiry(Op::UpperBound, holders, 0);
  const auto viewAt = [&](const ExprPtr &place) {
    return component(element(holders, {place}), first->variable);
  };
  // How far a view's first element lies from that of `first`, or their neighbours along one dimension.
  const auto distance = [&](const ExprPtr &view, int along) {
    std::vector<ExprPtr> subscripts(first->rank);
    for (int d = 0; d < first->rank; ++d)
      subscripts[d] = ir::inquiry(Op::LowerBound, first, d) + integer(d == along ? 1 : 0);
    return ir::inquiry(Op::Address, element(view, subscripts)) -
           ir::inquiry(Op::Address, element(first, subscripts));
  };
  const ExprPtr view = viewAt(reference(&index));
  const ExprPtr expected =
      (reference(&index) - lower) * distance(viewAt(minimum(lower + integer(1), upper)), -1);
  // Allocatable ones may lie anywhere.
  const bool isPointer = first->variable->pointer;
  ExprPtr isAlike = isPointer ? binary(Op::Equal, distance(view, -1), expected) : logical(true);
  for (int d = 0; d < first->rank; ++d) {
    if (isPointer || d > 0)
      isAlike = binary(Op::And, isAlike, binary(Op::Equal, distance(view, d), distance(view, -1)));
    for (const Op bound : {Op::LowerBound, Op::UpperBound})
      isAlike = binary(Op::And, isAlike,
                       binary(Op::Equal, ir::inquiry(bound, view, d), ir::inquiry(bound, first, d)));
  }
  return names_.intrinsic("merge") + "(1_8, 0_8, " + names_.intrinsic("all") + "([(" +
         names_.intrinsic(isPointer ? "associated" : "allocated") + "(" + print(view) + ") .and. " +
         print(isAlike) + ", " + names_.variable(index) + " = " + print(convert(lower, indexType)) + ", " +
         print(upper) + ")]))";
}

std::string FortranPrinter::intrinsic(const Expr &expr) {
  if (calls(expr, Intrinsic::EvenlySpaced)) return evenlySpaced(expr.args[0]);
  if (calls(expr, Intrinsic::SameTypeAs))
    return names_.intrinsic("merge") + "(1_8, 0_8, " + names_.intrinsic(expr.name) + "(" +
           print(expr.args[0]) + ", " + names_.mold(*expr.args[0]->type.derived) + "))";
  std::vector<std::string> args;
  const bool rounds = calls(expr, Intrinsic::Nint, Intrinsic::Floor, Intrinsic::Ceiling);
  for (const ExprPtr &arg : expr.args) {
    if (!arg || (rounds && !args.empty())) break;
    args.push_back(print(arg));
  }
  if (rounds) args.push_back(std::to_string(expr.type.kind));
  return names_.intrinsic(expr.name) + "(" + support::joined(args) + ")";
}

std::string FortranPrinter::operand(const ExprPtr &expr, int precedence, bool exactKind) {
  const std::string text = exactKind ? print(expr) : anyKind(expr);
  const int own = text.starts_with('-')
                      ? std::min(operatorOf(Op::Negate).precedence, operatorOf(expr->op).precedence)
                      : operatorOf(expr->op).precedence;
  return own < precedence ? "(" + text + ")" : text;
}

std::string FortranPrinter::operation(const Expr &expr, bool exactKind) {
  const auto [text, precedence] = operatorOf(expr.op);
  if (expr.args.size() == 1) return text + operand(expr.args[0], precedence + 1, exactKind);
  return operand(expr.args[0], expr.op == Op::Power ? precedence + 1 : precedence, exactKind) + text +
         operand(expr.args[1], precedence + 1, exactKind);
}

std::string FortranPrinter::address(const ExprPtr &designator) {
  const bool plain = designator->type.category <= Category::Character;
  const std::string function =
      !pure_ ? names_.intrinsic("loc") : names_.entity(plain ? "address" : "object_address");
  return function + "(" + print(designator) + ")";
}

std::string FortranPrinter::addressOfName(const std::string &name) {
  return (pure_ ? names_.entity("address") : names_.intrinsic("loc")) + "(" + name + ")";
}

std::string FortranPrinter::sizeOf(const ExprPtr &element) {
  // REAL(10) is padded.
  if (element->type.isArithmeticOrLogical() && element->type.kind != 10)
    return std::to_string(element->type.bytes()) + "_8";
  return names_.intrinsic("sizeof") + "(" + print(element) + ")";
}

std::vector<std::string> FortranPrinter::guardsOf(const Path &path, std::size_t checkedParts, bool probes) {
  std::vector<std::string> guards;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Variable &variable = *path[i].variable;
    const ExprPtr whole = wholeOf(path, i + 1);
    const auto test = [&](const char *name) {
      guards.push_back(names_.intrinsic(name) + "(" + print(whole) + ")");
    };
    if (variable.optional) test("present");
    if (variable.isIndirect()) test(variable.pointer ? "associated" : "allocated");
    std::vector<std::string> inRange;
    for (int d = 0; i < checkedParts && d < std::ssize(path[i].subscripts); ++d) {
      const ExprPtr &subscript = path[i].subscripts[d];
      if (subscript->rank > 0) continue;
      const std::string value = anyKind(subscript);
      inRange.push_back(value + " >= " + anyKind(ir::inquiry(Op::LowerBound, whole, d)));
      if (d + 1 < variable.rank() || !isOpenEnded(variable))
        inRange.push_back(value + " <= " + anyKind(ir::inquiry(Op::UpperBound, whole, d)));
    }
    if (!inRange.empty()) guards.push_back(support::joined(inRange, " .and. "));
    const bool isFollowed =
        i < storageStart(path) || variable.type.polymorphic || variable.type.category == Category::Character;
    if (probes && variable.pointer && isFollowed && !path[i].hasRank())
      guards.push_back(
          names_.entity("is_readable") + "(" +
          address(designatorOf({path.begin(), path.begin() + static_cast<std::ptrdiff_t>(i) + 1})) +
          ") /= 0");
  }
  return guards;
}

std::string typeName(const Type &type) {
  const std::string kind = std::to_string(type.kind);
  switch (type.category) {
  case Category::Integer: return "integer(" + kind + ")";
  case Category::Real: return "real(" + kind + ")";
  case Category::Complex: return "complex(" + kind + ")";
  case Category::Logical: return "logical(" + kind + ")";
  case Category::Character: return "character(kind=" + kind + ")";
  default: return (type.polymorphic ? "class(" : "type(") + (type.derived ? type.derived->name : "*") + ")";
  }
}

} // namespace f90cuda::host
