#include "analysis/cost.h"

#include "analysis/polynomial.h"
#include "analysis/scalar_flow.h"

#include <cmath>

namespace f90cuda::analysis {

using namespace loops;

namespace {

int costOf(const Expr &node) {
  switch (node.op) {
  case Op::Constant:
  case Op::Variable:
  case Op::Parentheses: return 0;
  case Op::Divide: return divisionCost;
  case Op::Power: return node.args[1]->type.isInteger() ? 2 : 2 * mathsFunctionCost;
  case Op::Intrinsic:
    if (infoOf(node).isCheap) return 1;
    return node.type.isFloating() && !calls(node, Intrinsic::Sqrt) ? mathsFunctionCost : divisionCost;
  case Op::Index: return 1;
  default: return node.type.isInteger() ? 0 : 1;
  }
}

/// How often the innermost statements run, if the bounds are constants.
std::optional<std::int64_t> constantIterations(const Stmt &stmt) {
  constexpr std::int64_t plenty = std::int64_t{1} << 30;
  if (stmt.is<While>()) return std::nullopt;
  std::int64_t inner = 1;
  for (const Body &body : bodiesOf(stmt))
    for (const Stmt &part : body) {
      const auto own = constantIterations(part);
      if (!own) return std::nullopt;
      inner = std::max(inner, *own);
    }
  const auto *loop = stmt.as<Do>();
  if (!loop) return inner;
  const Range &range = loop->range;
  const auto trips =
      constantOf(tripCount({nullptr, integer(0), simplified(range.last - range.first), range.step}));
  return trips ? std::optional(std::min(std::min(*trips, plenty) * inner, plenty)) : std::nullopt;
}

bool innermostLoopVectorizes(Loop loop) {
  const Changes changes(loop);
  const auto isPlain = [](const Stmt &stmt) {
    const auto *assign = stmt.as<Assign>();
    return assign &&
           !contains(assign->value, [](const Expr &node) { return costOf(node) >= mathsFunctionCost; });
  };
  const auto isAlongMemory = [&](const Access &access) {
    const auto subscripts = access.subscripts();
    return (constantOf(slope(subscripts[0], loop.index())) == 1 ||
            (!access.write && changes.isInvariant(subscripts[0]))) &&
           changes.isInvariant(subscripts.subspan(1));
  };
  const Changes inBody(loop->body);
  return !isShort(loop.stmt()) && std::ranges::all_of(loop->body, isPlain) &&
         std::ranges::all_of(accessesIn(loop->body), isAlongMemory) &&
         std::ranges::none_of(scalarFlow(loop->body).exposed,
                              [&](const Variable *scalar) { return inBody.has(scalar); });
}

ExprPtr estimateTrips(const Stmt &stmt, const std::function<bool(const ExprPtr &)> &usable,
                      Estimate estimate) {
  ExprPtr trips = integer(guessedTrips);
  const auto *loop = stmt.as<Do>();
  if (!loop || (estimate == Estimate::Typical && mayEndEarly(stmt))) return trips;
  const Range &range = loop->range;
  const auto step = constantOf(range.step);
  const ExprPtr span = simplified(step < 0 ? range.first - range.last : range.last - range.first);
  if (usable(span))
    trips = binary(Op::Divide, span, integer(std::max(std::abs(step.value_or(1)), 1L))) + integer(1);
  return step ? trips : intrinsic(Intrinsic::Abs, indexType, {trips});
}

} // namespace

int ownOperationsOf(const Stmt &stmt) {
  int total = match<int>(
      stmt.node, [](const OneOf<Assign, Accumulate, If> auto &) { return 1; },
      [](const OneOf<Do, While, Label, Goto, Abandon, DeclareTemporary, Reallocate, LibraryCall> auto &) {
        return 0;
      });
  forEachRead(stmt,
              [&](const ExprPtr &read) { walk(read, [&](const ExprPtr &node) { total += costOf(*node); }); });
  return total;
}

int operationsOf(Statements statements) {
  int total = 0;
  walk(statements, [&](const Stmt &stmt) { total += ownOperationsOf(stmt); });
  return total;
}

bool usesDoubles(const Body &body) {
  return containsExpr(body, [](const Expr &node) { return node.type.isFloating() && node.type.kind > 4; });
}

bool vectorizes(const Body &body) {
  return !contains(body, [](const Stmt &stmt) {
    if (const auto *loop = stmt.as<Do>()) return !hasLoop(loop->body) && !innermostLoopVectorizes(Loop(stmt));
    return stmt.is<While, LibraryCall>();
  });
}

bool isShort(const Stmt &stmt) { return constantIterations(stmt).value_or(fewIterations) < fewIterations; }

bool hasFewTrips(const Range &range) {
  return constantOf(tripCount(range)).value_or(fewIterations) < fewIterations;
}

bool hasLongLoop(Statements statements) { return !std::ranges::all_of(statements, isShort); }

bool mayEndEarly(const Stmt &stmt) {
  if (const auto *loop = stmt.as<Do>()) return !isShort(stmt) && jumpsOut(loop->body);
  return stmt.is<While>();
}

ExprPtr sizeOf(const std::vector<Bounds> &bounds) {
  ExprPtr size = integer(1);
  for (const auto &[lower, upper] : bounds) size = size * simplified(upper - lower + integer(1));
  return size;
}

bool isLocalArray(const Variable *array) {
  const bool isConstant = std::ranges::all_of(array->bounds, [](const Bounds &bounds) {
    return constantOf(bounds.lower) && constantOf(bounds.upper) >= constantOf(bounds.lower);
  });
  return isConstant &&
         constantOf(sizeOf(array->bounds)).value_or(largestLocalBytes + 1) * array->type.bytes() <=
             largestLocalBytes;
}

ExprPtr estimateWork(const Body &body, const std::function<bool(const ExprPtr &)> &usable,
                     Estimate estimate) {
  ExprPtr total = integer(0);
  for (const Stmt &stmt : body) {
    ExprPtr inner = integer(0);
    for (const Body &part : bodiesOf(stmt)) inner = inner + estimateWork(part, usable, estimate);
    if (stmt.is<Do, While>()) inner = estimateTrips(stmt, usable, estimate) * inner;
    total = total + inner + integer(ownOperationsOf(stmt));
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
