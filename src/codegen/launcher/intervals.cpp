#include "codegen/launcher/intervals.h"

#include "codegen/cpp/expressions.h"

#include <stdexcept>

namespace f90cuda::codegen {

using namespace loops;

namespace {

std::string exactly(const ExprPtr &expr) { return ExprPrinter::forLauncher().expr(expr); }

} // namespace

std::string textOf(const IntervalExpr &interval) {
  using enum IntervalExpr::Op;
  const auto &operands = interval.args;
  const auto args = [&](const std::string &separator) {
    std::vector<std::string> texts;
    texts.reserve(operands.size());
    for (const IntervalExpr &operand : operands) texts.push_back(textOf(operand));
    return joined(texts, separator);
  };
  const auto applied = [&](const std::string &name) { return "interval::" + name + "(" + args(", ") + ")"; };
  const auto infix = [&](const std::string &symbol) { return "(" + args(" " + symbol + " ") + ")"; };
  switch (interval.op) {
  case Anything: return "Interval()";
  case Exactly: return "Interval(" + exactly(interval.value) + ")";
  case Named: return interval.name;
  case Loop: return "interval::loop(" + textOf(IntervalRange{operands[0], operands[1], operands[2]}) + ")";
  case Wrapped: return applied("wrapped<" + typeName(interval.type) + ">");
  case Negate: return "(-" + args("") + ")";
  case Add: return infix("+");
  case Subtract: return infix("-");
  case Multiply: return infix("*");
  case Divide: return infix("/");
  case Min: return applied("min");
  case Max: return applied("max");
  case Mod: return applied("mod");
  case Modulo: return applied("modulo");
  case Abs: return applied("abs");
  case Either: return applied("either");
  }
  throw std::logic_error("an interval has no operation");
}

std::string textOf(const AffineInterval &interval) {
  if (interval.terms.empty()) return exactly(interval.rest);
  std::vector<std::string> texts;
  texts.reserve(interval.terms.size() + 1);
  for (const auto &[name, factor] : interval.terms)
    texts.push_back(constantOf(factor) == 1 ? name : name + " * (" + exactly(factor) + ")");
  if (constantOf(interval.rest) != 0) texts.push_back("(" + exactly(interval.rest) + ")");
  return joined(texts, " + ");
}

std::string textOf(const IntervalRange &range) {
  const auto bound = [](const IntervalExpr &values) {
    return values.op == IntervalExpr::Op::Exactly ? exactly(values.value) : textOf(values);
  };
  return bound(range.first) + ", " + bound(range.last) + ", " + bound(range.step);
}

} // namespace f90cuda::codegen
