#include "codegen/cpp_printer.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "transform/speculation.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace f90cuda::codegen {

using namespace ir;

namespace {

enum Precedence : std::uint8_t {
  Choice = 1,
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

std::string realLiteral(double value, int kind) {
  const std::string type = kind == 4 ? "float" : "double";
  if (std::isnan(value)) return type + "(__builtin_nan(\"\"))";
  if (std::isinf(value)) return (value > 0 ? "highest<" : "lowest<") + type + ">()";
  char digits[32];
  char *end = kind == 4 ? std::to_chars(digits, std::end(digits), static_cast<float>(value)).ptr
                        : std::to_chars(digits, std::end(digits), value).ptr;
  std::string text(digits, end);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return kind == 4 ? text + "f" : text;
}

/// `exact` gives an integer its own type, for overloads and templates.
std::string literal(const Expr &constant, bool exact) {
  const Type type = constant.type;
  if (const auto *real = std::get_if<double>(&constant.value)) return realLiteral(*real, type.kind);
  if (const auto *z = std::get_if<std::complex<double>>(&constant.value))
    return typeName(type) + "{" + realLiteral(z->real(), type.kind) + ", " +
           realLiteral(z->imag(), type.kind) + "}";
  const std::int64_t value = std::get<std::int64_t>(constant.value);
  if (type.category == Category::Logical) return value != 0 ? "true" : "false";
  if (value == INT64_MIN || (type.kind == 4 && value == INT32_MIN)) return "lowest<" + typeName(type) + ">()";
  if (!exact || type.kind == 4) return std::to_string(value);
  return type.kind == 8 ? std::to_string(value) + "L" : typeName(type) + "(" + std::to_string(value) + ")";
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

/// `k = k + 1`, which the C++ compilers must recognise as a counter.
bool isIncrement(const Stmt &stmt) {
  const Expr &value = *stmt.value;
  return (value.op == Op::Add || value.op == Op::Subtract) && equal(value.args[0], stmt.target) &&
         std::abs(constantOf(value.args[1]).value_or(0)) == 1;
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

std::string typeName(const Type &type) {
  const char *real = type.kind == 4 ? "float" : "double";
  if (type.category == Category::Real) return real;
  if (type.category == Category::Complex) return std::string("fortran::Complex<") + real + ">";
  return type.kind == 8   ? "Index"
         : type.kind == 4 ? "int"
                          : "std::int" + std::to_string(8 * type.kind) + "_t";
}

std::int64_t countingStep(const Range &range) {
  // With a longer step, the index could overflow before it passes the last value.
  const std::int64_t step = constantOf(range.step).value_or(0);
  return range.index->type.kind >= 4 && std::abs(step) == 1 ? step : 0;
}

std::string arrayType(const std::string &kind, const Variable &array, Step step, bool takesOffset) {
  static const char *const steps[] = {"1", "anyStep", "interleavedCopies"};
  std::vector<std::string> parameters{typeName(array.type), std::to_string(array.rank())};
  if (step != Step::One || takesOffset) parameters.emplace_back(steps[static_cast<int>(step)]);
  if (takesOffset) parameters.emplace_back("Offset");
  return kind + "<" + joined(parameters) + ">";
}

std::string localArrayType(const Variable &array) {
  std::string type = "LocalArray<" + typeName(array.type);
  for (const Bounds &bounds : array.bounds) {
    const std::int64_t lower = *constantOf(bounds.lower);
    type += ", Dimension{" + std::to_string(lower) + ", " +
            std::to_string(*constantOf(bounds.upper) - lower + 1) + "}";
  }
  return type + ">";
}

std::string tableDeclaration(const Variable &table) {
  std::vector<std::string> values;
  for (const ExprPtr &value : table.initial->args) values.push_back(literal(*value, false));
  return "static const " + localArrayType(table) + " " + table.name + "{{" + joined(values) + "}};";
}

std::string CppPrinter::operand(const ExprPtr &expr) const { return print(expr, Primary); }

std::string CppPrinter::subscripts(const ExprPtr &element) const {
  std::vector<std::string> texts;
  for (std::size_t arg = 1; arg < element->args.size(); ++arg)
    texts.push_back(linear(withoutWidening(element->args[arg])));
  return joined(texts);
}

std::string CppPrinter::address(const ExprPtr &element) const {
  return rootOf(element)->name + ".address(" + subscripts(element) + ")";
}

std::string CppPrinter::intrinsic(const Expr &call, int context) const {
  // C++ takes the type of `?:` from its alternatives.
  const auto exactly = [&](const ExprPtr &arg, int precedence) {
    return arg->op == Op::Constant ? literal(*arg, true) : print(arg, precedence);
  };
  if (call.name == "merge")
    return within(context, Choice,
                  print(call.args[2], Disjunction) + " ? " + exactly(call.args[0], Disjunction) + " : " +
                      exactly(call.args[1], Choice));
  if (analysis::isRandomDraw(call)) return "generator.next<" + typeName(call.type) + ">()";
  std::vector<std::string> args;
  args.reserve(call.args.size());
  for (const ExprPtr &arg : call.args)
    args.push_back(arg->type.category == Category::Logical ? typeName(arg->type) + "(" + expr(arg) + ")"
                                                           : exactly(arg, 0));
  if (call.name.starts_with(transform::speculationCheck)) return call.name + "(" + joined(args) + ")";
  if ((inLauncher || aheadOfGuards) && call.type.isInteger() && call.name.starts_with("mod") &&
      constantOf(call.args[1]).value_or(0) <= 0)
    args[1] = "safeDivisor(" + args[1] + ")";
  static const std::set<std::string> typedByResult = {"nint",  "floor", "ceiling",
                                                      "maskl", "maskr", "transfer"};
  const std::string name = call.name == "not" ? "bitNot" : call.name;
  const std::string text = "fortran::" + name +
                           (typedByResult.contains(name) ? "<" + typeName(call.type) + ">(" : "(") +
                           joined(args) + ")";
  // These give an int, whatever the default kind is.
  static const std::set<std::string> counting = {"exponent", "leadz", "popcnt", "poppar", "trailz"};
  return counting.contains(name) && call.type.kind != 4 ? typeName(call.type) + "(" + text + ")" : text;
}

bool CppPrinter::mayOverflow(const Expr &expr) const {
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

std::string CppPrinter::inUnsigned(const ExprPtr &expr, int context) const {
  if (!isRingOperation(*expr))
    return "Unsigned" + std::to_string(expr->type.kind) + "(" + this->expr(expr) + ")";
  if (expr->op == Op::Negate) return within(context, Sum, "-" + inUnsigned(expr->args[0], Primary));
  const auto [symbol, precedence] = operators.at(expr->op);
  const ExprPtr &right = expr->args[1];
  return within(context, precedence,
                inUnsigned(expr->args[0], precedence) + " " + symbol + " " +
                    (constantOf(right) ? print(right, precedence + 1) : inUnsigned(right, precedence + 1)));
}

std::string CppPrinter::linear(const ExprPtr &expr, int context) const {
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

std::string CppPrinter::operation(const Expr &expr, int context) const {
  const ExprPtr &left = expr.args[0];
  const ExprPtr &right = expr.args[1];
  const bool isNarrow = expr.type.isInteger() && expr.type.kind < 4;
  if (expr.op == Op::Equivalent || expr.op == Op::NotEquivalent)
    return within(context, Comparison,
                  "!" + print(left, Unary) + (expr.op == Op::Equivalent ? " == !" : " != !") +
                      print(right, Unary));
  if (expr.op == Op::Power) {
    const auto exponent = constantOf(right);
    if (exponent && left->type.category == Category::Real && std::abs(*exponent) <= 64)
      return "fortran::power<" + std::to_string(*exponent) + ">(" + this->expr(left) + ")";
    return intrinsic({.type = expr.type, .args = expr.args, .name = "power"}, context);
  }
  if (expr.op == Op::Divide && (inLauncher || aheadOfGuards) && expr.type.isInteger() &&
      constantOf(right).value_or(0) == 0)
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

std::string CppPrinter::print(const ExprPtr &expr, int context) const {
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
    if (std::ranges::count(checked, array) != 0)
      return "speculation.load(" + address(expr) + ", " + array->name + "Reads)";
    if (std::ranges::count(perLane, array) != 0) return address(expr) + "[lane]";
    if (std::ranges::count(usedOnce, array) != 0) return "loadOnce(" + address(expr) + ")";
    if (peeks) return array->name + "Operand.peek(execution, {" + subscripts(expr) + "})";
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

int CppPrinter::openLoop(const Range &range, const analysis::Changes &inside, CodeWriter &out,
                         const std::string &pragma) const {
  const std::string &index = range.index->name;
  const std::string type = typeName(range.index->type);
  const std::int64_t step = countingStep(range);
  const bool isPlain = step != 0 && inside.precomputable(range.last) && !mentions(range.last, range.index);
  if (!isPlain) out.open();
  if (step == 0) {
    out.line("const " + type + " " + index + "Step = " + expr(range.step) + ";");
    out.line("Index " + index + "Left = " + expr(tripCount(range)) + ";");
  } else if (!isPlain) {
    out.line("const " + type + " " + index + "Last = " + linear(range.last) + ";");
  }
  if (!pragma.empty()) out.line(pragma);
  const std::string start = "for (" + index + " = " + linear(range.first) + "; ";
  if (step == 0)
    out.open(start + index + "Left > 0; --" + index + "Left, " + index + " += " + index + "Step)");
  else
    out.open(start + index + (step > 0 ? " <= " : " >= ") +
             (isPlain ? linear(range.last, Sum) : index + "Last") + "; " +
             (step == 1 ? "++" + index : index + " += " + std::to_string(step)) + ")");
  return isPlain ? 1 : 2;
}

void CppPrinter::statements(const Body &body, CodeWriter &out) {
  for (const Stmt &stmt : body) statement(stmt, out);
}

void CppPrinter::statement(const Stmt &stmt, CodeWriter &out) {
  if (stmt.location.line != 0 && stmt.location.line != lastLine_ && !inLauncher) {
    lastLine_ = stmt.location.line;
    out.line("// line " + std::to_string(lastLine_));
  }
  if (special && special(stmt)) return;
  if (unrolling.contains(stmt.id)) out.line("#pragma unroll " + std::to_string(unrolling[stmt.id]));
  switch (stmt.kind) {
  case Kind::Assign:
    if (const Variable *array = rootOf(stmt.target); std::ranges::count(checked, array) != 0)
      return out.line("speculation.store(" + address(stmt.target) + ", " + array->name + "Writes, " +
                      expr(stmt.value) + ");");
    if (std::ranges::count(usedOnce, rootOf(stmt.target)) != 0)
      return out.line("storeOnce(" + address(stmt.target) + ", " + expr(stmt.value) + ");");
    return out.line(expr(stmt.target) + " = " + (isIncrement(stmt) ? linear(stmt.value) : expr(stmt.value)) +
                    ";");
  case Kind::Goto: return out.line("goto label" + std::to_string(stmt.jumps[0]) + ";");
  case Kind::Continue: return out.line(stmt.label != 0 ? "label" + std::to_string(stmt.label) + ":;" : "");
  case Kind::Do: {
    const bool isVector = vectorLoops && vectorLoops->contains(stmt.id);
    int braces = openLoop(stmt.ranges[0], analysis::Changes(stmt), out, isVector ? "#pragma GCC ivdep" : "");
    statements(stmt.body, out);
    while (braces-- > 0) out.close();
    return;
  }
  case Kind::While:
    out.open("while (" + (stmt.condition ? expr(stmt.condition) : "true") + ")");
    statements(stmt.body, out);
    return out.close();
  case Kind::If: {
    out.open("if (" + expr(stmt.condition) + ")");
    const Stmt *choice = &stmt;
    statements(choice->body, out);
    while (choice->otherwise.size() == 1 && choice->otherwise[0].kind == Kind::If) {
      choice = choice->otherwise.data();
      out.reopen("else if (" + expr(choice->condition) + ")");
      statements(choice->body, out);
    }
    if (!choice->otherwise.empty()) out.reopen("else");
    statements(choice->otherwise, out);
    return out.close();
  }
  default: throw std::logic_error("a statement was not lowered");
  }
}

} // namespace f90cuda::codegen
