#include "codegen/cpp/expressions.h"

#include <cmath>
#include <stdexcept>

namespace f90cuda::codegen {

using namespace loops;

namespace {

enum Precedence : std::uint8_t {
  Conditional = 1,
  Disjunction,
  Conjunction,
  Comparison,
  Sum,
  Product,
  Unary,
  Primary
};

struct Operator {
  const char *symbol;
  Precedence precedence;
};

const std::map<Op, Operator> operators = {{Op::Add, {"+", Sum}},
                                          {Op::Subtract, {"-", Sum}},
                                          {Op::Multiply, {"*", Product}},
                                          {Op::Divide, {"/", Product}},
                                          {Op::Less, {"<", Comparison}},
                                          {Op::LessEqual, {"<=", Comparison}},
                                          {Op::Equal, {"==", Comparison}},
                                          {Op::NotEqual, {"!=", Comparison}},
                                          {Op::GreaterEqual, {">=", Comparison}},
                                          {Op::Greater, {">", Comparison}},
                                          {Op::And, {"&&", Conjunction}},
                                          {Op::Or, {"||", Disjunction}}};

std::string within(int context, int own, const std::string &text) {
  return own < context ? "(" + text + ")" : text;
}

/// `Index(i) + 1` as `i + 1`, which is what the user wrote.
ExprPtr withoutWidening(const ExprPtr &subscript) {
  const bool isOffset =
      (subscript->op == Op::Add || subscript->op == Op::Subtract) && constantOf(subscript->args[1]);
  const ExprPtr &base = isOffset ? subscript->args[0] : subscript;
  if (base->op != Op::Convert || base->args[0]->op != Op::Variable ||
      base->args[0]->type != Type{Category::Integer, 4} || base->type != indexType)
    return subscript;
  return isOffset ? withArgs(*subscript, {base->args[0], subscript->args[1]}) : base->args[0];
}

/// Narrower kinds are computed as int, where they cannot overflow.
bool isRingOperation(const Expr &expr) {
  return expr.type.isInteger() && expr.type.kind >= 4 && expr.op >= Op::Negate && expr.op <= Op::Multiply;
}

bool isSmallConstant(const ExprPtr &expr) {
  constexpr std::int64_t small = 1 << 16;
  const std::int64_t value = constantOf(expr).value_or(small);
  return value > -small && value < small;
}

/// See divide.h. A constant dividend is not zero, and nvcc multiplies where the divisor is a power of two.
bool gainsFromReciprocal(const Expr &expr) {
  if (expr.op != Op::Divide || expr.type != Type{Category::Real, 8} || expr.args[0]->op == Op::Constant)
    return false;
  int exponent = 0;
  return expr.args[1]->op != Op::Constant ||
         std::abs(std::frexp(std::get<double>(expr.args[1]->value), &exponent)) != 0.5;
}

} // namespace

std::string ExprPrinter::operand(const ExprPtr &expr) const { return print(expr, Primary); }

std::string ExprPrinter::subscripts(const ExprPtr &element) const {
  std::vector<std::string> texts;
  for (std::size_t arg = 1; arg < element->args.size(); ++arg)
    texts.push_back(linear(withoutWidening(element->args[arg])));
  return joined(texts);
}

std::string ExprPrinter::address(const ExprPtr &element) const {
  return rootOf(element)->name + ".address(" + subscripts(element) + ")";
}

std::string ExprPrinter::intrinsic(const Expr &call, int context) const {
  // C++ takes the type of `?:` from its alternatives.
  const auto exactly = [&](const ExprPtr &arg, int precedence) {
    return arg->op == Op::Constant ? literal(*arg, true) : print(arg, precedence);
  };
  if (calls(call, Intrinsic::Merge))
    return within(context, Conditional,
                  print(call.args[2], Disjunction) + " ? " + exactly(call.args[0], Disjunction) + " : " +
                      exactly(call.args[1], Conditional));
  // A launcher that counts a kernel's trips has no iteration to abandon.
  if (inLauncher && infoOf(call).family == IntrinsicFamily::SpeculationCheck)
    return print(calls(call, Intrinsic::CheckedQuotient) ? ir::binary(Op::Divide, call.args[0], call.args[1])
                                                         : call.args[0],
                 context);
  if (isRandomDraw(call)) return "generator.next<" + typeName(call.type) + ">()";
  std::vector<std::string> args;
  args.reserve(call.args.size());
  for (const ExprPtr &arg : call.args)
    args.push_back(arg->type.category == Category::Logical ? typeName(arg->type) + "(" + expr(arg) + ")"
                                                           : exactly(arg, 0));
  const ir::IntrinsicInfo &info = infoOf(call);
  if (info.family == IntrinsicFamily::SpeculationCheck) return call.name + "(" + joined(args) + ")";
  if (isAheadOfGuards && call.type.isInteger() && info.isRemainder &&
      constantOf(call.args[1]).value_or(0) <= 0)
    args[1] = "safeDivisor(" + args[1] + ")";
  const std::string name = info.id == Intrinsic::Not ? "bitNot" : call.name;
  const std::string text = "fortran::" + name +
                           (info.isTypedByResult ? "<" + typeName(call.type) + ">(" : "(") + joined(args) +
                           ")";
  return info.returnsInt && call.type.kind != 4 ? typeName(call.type) + "(" + text + ")" : text;
}

bool ExprPrinter::mayOverflow(const Expr &expr) const {
  // A launcher's 64-bit arithmetic is nearly all its own, on sizes.
  const bool isOnSizes = inLauncher && expr.type == indexType;
  if (expr.op == Op::Multiply && !isOnSizes) return true;
  return std::ranges::any_of(expr.args, [&](const ExprPtr &arg) {
    if (isRingOperation(*arg)) return mayOverflow(*arg);
    if (arg->op == Op::Constant) return !isSmallConstant(arg);
    const bool isWidened =
        arg->op == Op::Convert && arg->args[0]->type.isInteger() && arg->args[0]->type.kind < arg->type.kind;
    return !isOnSizes && !isWidened && !(arg->op == Op::Variable && counters.contains(arg->variable));
  });
}

std::string ExprPrinter::inUnsigned(const ExprPtr &expr, int context) const {
  if (!isRingOperation(*expr))
    return "Unsigned" + std::to_string(expr->type.kind) + "(" + this->expr(expr) + ")";
  if (expr->op == Op::Negate) return within(context, Sum, "-" + inUnsigned(expr->args[0], Primary));
  const auto [symbol, precedence] = operators.at(expr->op);
  const ExprPtr &right = expr->args[1];
  return within(context, precedence,
                inUnsigned(expr->args[0], precedence) + " " + symbol + " " +
                    (constantOf(right) ? print(right, precedence + 1) : inUnsigned(right, precedence + 1)));
}

std::string ExprPrinter::linearTerm(const ExprPtr &expr) const { return linear(expr, Sum); }

std::string ExprPrinter::linear(const ExprPtr &expr, int context) const {
  if (expr->op == Op::Parentheses && !constantOf(expr->args[0])) return "(" + linear(expr->args[0]) + ")";
  if (expr->op == Op::Convert && expr->args[0]->type.isInteger())
    return typeName(expr->type) + "(" + linear(expr->args[0]) + ")";
  if (!isRingOperation(*expr) || expr->op == Op::Negate ||
      (constantOf(expr->args[0]) && constantOf(expr->args[1])))
    return print(expr, context);
  const auto [symbol, precedence] = operators.at(expr->op);
  return within(context, precedence,
                linear(expr->args[0], precedence) + " " + symbol + " " +
                    linear(expr->args[1], precedence + 1));
}

std::string ExprPrinter::operation(const Expr &expr, int context) const {
  const ExprPtr &left = expr.args[0];
  const ExprPtr &right = expr.args[1];
  const bool isNarrow = expr.type.isInteger() && expr.type.kind < 4;
  if (expr.op == Op::Equivalent || expr.op == Op::NotEquivalent)
    return within(context, Comparison,
                  "!" + print(left, Unary) + (expr.op == Op::Equivalent ? " == !" : " != !") +
                      print(right, Unary));
  if (expr.op == Op::Power) {
    const auto exponent = constantOf(right);
    if (exponent && left->type.isFloating() && std::abs(*exponent) <= 64)
      return "fortran::power<" + std::to_string(*exponent) + ">(" + this->expr(left) + ")";
    return intrinsic({.type = expr.type, .args = expr.args, .name = "power"}, context);
  }
  if (expr.op == Op::Divide && isAheadOfGuards && expr.type.isInteger() && constantOf(right).value_or(0) == 0)
    return "safeQuotient<" + typeName(expr.type) + ">(" + this->expr(left) + ", " + this->expr(right) + ")";
  if (forDevice && gainsFromReciprocal(expr))
    return intrinsic({.type = expr.type, .args = expr.args, .name = "divide"}, context);
  const auto [symbol, precedence] = operators.at(expr.op);
  // An 8-byte operation needs one operand that C++ knows to be that wide.
  const bool widens = expr.type == indexType && constantOf(left) && constantOf(right);
  const std::string text = (widens ? "Index(" + this->expr(left) + ")"
                                   : print(left, precedence + (precedence == Comparison ? 1 : 0))) +
                           " " + symbol + " " + print(right, precedence + 1);
  return isNarrow ? typeName(expr.type) + "(" + text + ")" : within(context, precedence, text);
}

std::string ExprPrinter::print(const ExprPtr &expr, int context) const {
  if (isRingOperation(*expr) && mayOverflow(*expr))
    return typeName(expr->type) + "(" + inUnsigned(expr, 0) + ")";
  switch (expr->op) {
  case Op::Constant: {
    const std::string text = literal(*expr, false);
    return within(context, text[0] == '-' ? Sum : Primary, text);
  }
  case Op::Variable: return expr->variable->name;
  case Op::Index: {
    const Variable *array = rootOf(expr);
    if (const auto found = elements.find(array); found != elements.end()) return found->second;
    if (has(checked, array)) return "speculation.load(" + address(expr) + ", " + array->name + "Reads)";
    if (has(perLane, array)) return address(expr) + "[lane]";
    if (has(usedOnce, array)) return "loadOnce(" + address(expr) + ")";
    if (readsOnHost) return array->name + "Operand.peek(execution, {" + subscripts(expr) + "})";
    if (inLauncher && array->storage != Storage::Constant)
      return "readElement(execution, " + address(expr) + ")";
    return array->name + "(" + subscripts(expr) + ")";
  }
  case Op::Parentheses:
    return "(" +
           (expr->args[0]->op == Op::Constant ? literal(*expr->args[0], true) : this->expr(expr->args[0])) +
           ")";
  case Op::Not: return within(context, Unary, "!" + print(expr->args[0], Unary));
  case Op::Negate: {
    const std::string text = "-" + print(expr->args[0], Primary);
    return expr->type.isInteger() && (expr->type.kind < 4 || constantOf(expr->args[0]))
               ? typeName(expr->type) + "(" + text + ")"
               : within(context, Sum, text);
  }
  case Op::Convert: {
    const Type from = expr->args[0]->type;
    const std::string inner = this->expr(expr->args[0]);
    if (expr->type.category == Category::Logical) return typeName(expr->type) + "(bool(" + inner + "))";
    const bool isCast = from.category != Category::Complex && expr->type.category != Category::Complex &&
                        !(from.category == Category::Real && expr->type.isInteger());
    return (isCast ? typeName(expr->type) : "fortran::convert<" + typeName(expr->type) + ">") + "(" + inner +
           ")";
  }
  case Op::Intrinsic: return intrinsic(*expr, context);
  default:
    if (expr->op < Op::Add || expr->op > Op::NotEquivalent)
      throw std::logic_error("an expression was not lowered");
    return operation(*expr, context);
  }
}

} // namespace f90cuda::codegen
