// Intervals and footprints as text.
#include "loops/listing.h"

namespace f90cuda::loops {
namespace {

using support::joined;

std::string textOf(const IntervalExpr &interval) {
  using enum IntervalExpr::Op;
  std::vector<std::string> args;
  args.reserve(interval.args.size());
  for (const IntervalExpr &arg : interval.args) args.push_back(textOf(arg));
  const auto applied = [&](const std::string &name) { return name + "(" + joined(args, ",") + ")"; };
  const auto infix = [&](const std::string &symbol) { return "(" + joined(args, symbol) + ")"; };
  switch (interval.op) {
  case Anything: return "?";
  case Exactly: return toString(interval.value);
  case Named: return interval.name;
  case Loop: return applied("loop");
  case Wrapped: return applied("wrapped");
  case Negate: return applied("-");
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
  return "";
}

std::string textOf(const AffineInterval &interval) {
  std::vector<std::string> terms;
  terms.reserve(interval.terms.size() + 1);
  for (const auto &[name, factor] : interval.terms)
    terms.push_back(constantOf(factor) == 1 ? name : name + "*(" + toString(factor) + ")");
  if (terms.empty() || constantOf(interval.rest) != 0) terms.push_back(toString(interval.rest));
  return joined(terms, " + ");
}

std::string textOf(const Touch &touch) {
  static const char *const uses[] = {"reads ", "writes ", "overwrites ", "reads back "};
  std::vector<std::string> subscripts;
  subscripts.reserve(touch.subscripts.size());
  for (const auto &subscript : touch.subscripts)
    subscripts.push_back(
        match<std::string>(subscript.node, [](const OneOf<AffineInterval, IntervalExpr> auto &values) {
          return textOf(values);
        }));
  return std::string(touch.isSure ? "" : "perhaps ") + uses[static_cast<std::size_t>(touch.use)] +
         touch.array->name + "(" + joined(subscripts) + ")";
}

std::string textOf(const Repetitions &times) {
  std::vector<std::string> factors = chosen({{!times.loopCount.empty(), times.loopCount}});
  for (const Variable *trips : times.whileTrips)
    factors.push_back(trips ? "typical " + trips->name : std::to_string(times.guessedTrips));
  return factors.empty() ? "once" : joined(factors, " * ") + " times";
}

void listOne(const FootprintStep &step, Listing &out) {
  const auto amount = [](int value, const std::string &what) {
    return std::pair(value > 0, std::to_string(value) + " " + what);
  };
  match(
      step.node,
      [&](const Touches &touches) {
        for (const Touch &touch : touches.list) out.line(textOf(touch));
      },
      [&](const AddWork &work) {
        out.list(
            "work, " + textOf(work.times),
            chosen({amount(work.operations, "operations"), amount(work.bytes, "bytes"),
                    amount(work.privateBytes, "private bytes"), amount(work.testBytes, "bytes of tests"),
                    amount(work.temporaryBytes, "temporary bytes"),
                    amount(work.scatteredSums, "scattered sums"), amount(work.isMatmulTerm, "term of MATMUL"),
                    amount(work.kernelOperations, "operations of kernels")}));
      },
      [&](const AddMatmulWork &work) {
        out.line("work, " + textOf(work.times) + ": a product of " + toString(work.rows) + " by " +
                 toString(work.depth) + " by " + toString(work.columns));
      },
      [&](const OverLoop &loop) {
        out.under("over " + loop.values + " = " + loops::textOf(loop.bounds) +
                      notes({{loop.tripCounter != nullptr, "may end early"},
                             {loop.exactCount != nullptr, toString(loop.exactCount) + " in all"},
                             {loop.isSharedByThreads, "shared by threads"}}),
                  [&] { list(loop.body, out); });
      },
      [&](const Narrow &part) {
        out.line(part.name + " = " + part.whole + (part.least ? " from " + toString(part.least) : "") +
                 (part.most ? " up to " + toString(part.most) : ""));
      },
      [&](const When &when) {
        std::vector<std::string> tests;
        tests.reserve(when.tests.size());
        for (const auto &test : when.tests)
          tests.push_back(match<std::string>(
              test.node, [](const ExprPtr &condition) { return toString(condition); },
              [](const IsNotEmpty &part) { return part.interval + " is not empty"; }));
        out.under("when " + joined(tests, " and "), [&] { list(when.body, out); });
      });
}

} // namespace

std::string textOf(const IntervalRange &range) {
  return joined({textOf(range.first), textOf(range.last), textOf(range.step)}, ":");
}

void list(const Footprints &footprints, Listing &out) {
  for (const FootprintStep &step : footprints) listOne(step, out);
}

std::string toString(const Footprints &footprints) {
  Listing out;
  list(footprints, out);
  return out.text();
}

} // namespace f90cuda::loops
