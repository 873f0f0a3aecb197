#include "analysis/cost.h"

#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <cmath>

namespace f90cuda::analysis {

using namespace ir;

namespace {

constexpr int guessedTrips = 16;
constexpr int mathsFunction = 20;

int operationsOf(const Expr &node) {
  static const std::set<std::string> cheap = {"abs", "max",  "min",  "merge", "sign",  "iand",
                                              "ior", "ieor", "real", "aimag", "conjg", "cmplx"};
  constexpr int division = 4;
  switch (node.op) {
  case Op::Constant:
  case Op::Variable:
  case Op::Parentheses: return 0;
  case Op::Divide: return division;
  case Op::Power: return node.args[1]->type.isInteger() ? 2 : 2 * mathsFunction;
  case Op::Intrinsic:
    if (cheap.contains(node.name)) return 1;
    return node.type.isFloating() && node.name != "sqrt" ? mathsFunction : division;
  case Op::Index: return 1;
  default: return node.type.isInteger() ? 0 : 1;
  }
}

} // namespace

int operationsOf(const Stmt &stmt) {
  int total = stmt.kind == Kind::Assign || stmt.kind == Kind::If ? 1 : 0;
  forEachRead(stmt, [&](const ExprPtr &read) {
    walk(read, [&](const ExprPtr &node) { total += operationsOf(*node); });
  });
  return total;
}

int operationsOf(const Body &body) {
  int total = 0;
  walk(body, [&](const Stmt &stmt) { total += operationsOf(stmt); });
  return total;
}

bool usesDoubles(const Body &body) {
  bool found = false;
  walkExprs(body,
            [&](const ExprPtr &node) { found = found || (node->type.isFloating() && node->type.kind > 4); });
  return found;
}

bool vectorizes(const Body &body) {
  return !contains(body, [](const Stmt &loop) {
    if (loop.kind == Kind::While || loop.kind == Kind::Block) return true;
    if (loop.kind != Kind::Do || hasLoop(loop.body)) return false;
    const Changes changes(loop);
    const auto isPlain = [](const Stmt &stmt) {
      return stmt.kind == Kind::Assign &&
             !contains(stmt.value, [](const Expr &node) { return operationsOf(node) >= mathsFunction; });
    };
    const auto isAlongMemory = [&](const Access &access) {
      const auto subscripts = access.subscripts();
      return (constantOf(slope(subscripts[0], loop.ranges[0].index)) == 1 ||
              (!access.write && changes.spare(subscripts[0]))) &&
             std::ranges::all_of(subscripts.subspan(1), [&](const ExprPtr &s) { return changes.spare(s); });
    };
    const Changes inBody(loop.body);
    const auto isCarried = [&](const Variable *scalar) { return scalar->rank() == 0 && inBody.has(scalar); };
    return isShort(loop) || !std::ranges::all_of(loop.body, isPlain) ||
           !std::ranges::all_of(accessesIn(loop.body), isAlongMemory) ||
           std::ranges::any_of(scalarFlow(loop.body).exposed, isCarried);
  });
}

std::optional<std::int64_t> constantIterations(const Stmt &loop) {
  constexpr std::int64_t plenty = std::int64_t{1} << 30;
  if (loop.kind == Kind::While) return std::nullopt;
  std::optional<std::int64_t> inner = 1;
  for (const Body *body : {&loop.body, &loop.otherwise})
    for (const Stmt &stmt : *body) {
      const auto own = constantIterations(stmt);
      if (!own) return std::nullopt;
      inner = std::max(inner, own);
    }
  if (loop.kind != Kind::Do) return inner;
  const Range &range = loop.ranges[0];
  const auto trips =
      constantOf(tripCount({nullptr, integer(0), toExpr(expand(range.last - range.first)), range.step}));
  return trips ? std::optional(std::min(std::min(*trips, plenty) * *inner, plenty)) : std::nullopt;
}

bool isShort(const Stmt &loop) { return constantIterations(loop).value_or(fewIterations) < fewIterations; }

bool hasLongLoop(const Body &body) { return !std::ranges::all_of(body, isShort); }

bool mayEndEarly(const Stmt &stmt) {
  return stmt.kind == Kind::While || (stmt.kind == Kind::Do && !isShort(stmt) && jumpsOut(stmt.body));
}

ExprPtr estimateWork(const Body &body, const std::function<bool(const ExprPtr &)> &usable,
                     Estimate estimate) {
  ExprPtr total = integer(0);
  for (const Stmt &stmt : body) {
    ExprPtr inner =
        estimateWork(stmt.body, usable, estimate) + estimateWork(stmt.otherwise, usable, estimate);
    if (stmt.kind == Kind::Do || stmt.kind == Kind::While) {
      ExprPtr trips = integer(guessedTrips);
      if (stmt.kind == Kind::Do && (estimate == Estimate::Most || !mayEndEarly(stmt))) {
        const Range &range = stmt.ranges[0];
        const auto step = constantOf(range.step);
        const ExprPtr span = toExpr(expand(step < 0 ? range.first - range.last : range.last - range.first));
        if (usable(span))
          trips = binary(Op::Divide, span, integer(std::max(std::abs(step.value_or(1)), 1L))) + integer(1);
        if (!step) trips = intrinsic("abs", indexType, {trips});
      }
      inner = trips * inner;
    }
    total = total + inner + integer(operationsOf(stmt));
  }
  return total;
}

double localityOf(const Variable *index, const Body &body) { return localityOf(index, accessesIn(body)); }

double localityOf(const Variable *index, const std::vector<Access> &accesses) {
  constexpr double perDimension = 1e-3;
  double score = 0;
  for (const Access &access : accesses)
    for (std::size_t dimension = 0; dimension < access.subscripts().size(); ++dimension) {
      const ExprPtr &subscript = access.subscripts()[dimension];
      if (!mentions(subscript, index)) continue;
      const ExprPtr growth = slope(subscript, index);
      // A subscript that is not linear in it, such as a circular shift, usually moves by one too.
      const bool isNear = !growth || std::abs(constantOf(growth).value_or(fewIterations)) <= 2;
      score += (access.write ? 2 : 1) *
               std::pow(perDimension, static_cast<double>(dimension) + (isNear ? 0 : 0.5));
      break;
    }
  return score;
}

} // namespace f90cuda::analysis
