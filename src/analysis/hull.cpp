#include "analysis/hull.h"

#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::analysis {

using namespace ir;

namespace {

/// The largest or smallest value over the loops among `guards`; null if it is not linear in them.
ExprPtr extreme(ExprPtr expr, bool largest, const std::vector<Guard> &guards) {
  for (const Guard &guard : guards | std::views::reverse) {
    if (guard.stmt->kind != Kind::Do) continue;
    const Range &range = guard.stmt->ranges[0];
    const auto growth = constantOf(slope(expr, range.index));
    if (growth == 0) continue;
    const auto step = constantOf(range.step);
    if (!growth || !step) return nullptr;
    const ExprPtr &end = ((*growth > 0) == (*step > 0)) == largest ? range.last : range.first;
    expr = rewrite(expr, [&](const ExprPtr &node) {
      return node->op == Op::Variable && node->variable == range.index ? convert(end, node->type) : nullptr;
    });
  }
  return toExpr(expand(expr));
}

ExprPtr extreme(const std::vector<Access> &accesses, std::size_t dimension, bool largest) {
  std::vector<ExprPtr> ends;
  for (const Access &access : accesses) {
    const ExprPtr end = extreme(access.subscripts()[dimension], largest, access.guards);
    if (!end) return nullptr;
    const auto like = std::ranges::find_if(
        ends, [&](const ExprPtr &old) { return constantOf(toExpr(expand(end - old))).has_value(); });
    if (like == ends.end())
      ends.push_back(end);
    else if ((constantOf(toExpr(expand(end - *like))) > 0) == largest)
      *like = end;
  }
  ExprPtr result;
  for (const ExprPtr &end : ends)
    result = !result ? end : largest ? maximum(result, end) : minimum(result, end);
  return result;
}

/// `min(a, b) + c` as `min(a + c, b + c)`, for the first few such terms.
ExprPtr distributed(const ExprPtr &sum, int depth) {
  Polynomial terms = expand(sum);
  const auto found = std::ranges::find_if(terms, [](const Term &term) {
    return std::abs(term.coefficient) == 1 && term.factors.size() == 1 &&
           (term.factors[0]->name == "min" || term.factors[0]->name == "max");
  });
  if (found == terms.end() || depth == 0) return toExpr(terms);
  const Term extremum = std::move(*found);
  terms.erase(found);
  const auto with = [&](int arg) {
    return distributed(toExpr(terms) + integer(extremum.coefficient) * extremum.factors[0]->args[arg],
                       depth - 1);
  };
  const bool largest = (extremum.factors[0]->name == "max") == (extremum.coefficient > 0);
  return (largest ? maximum : minimum)(with(0), with(1));
}

} // namespace

ExprPtr spanOf(const Range &range) {
  constexpr int mostExtrema = 3;
  return distributed(range.last - range.first, mostExtrema);
}

Bounds hullOf(const std::vector<Access> &accesses, std::size_t dimension) {
  const Bounds hull{extreme(accesses, dimension, false), extreme(accesses, dimension, true)};
  return hull.lower && hull.upper ? hull : Bounds{};
}

} // namespace f90cuda::analysis
