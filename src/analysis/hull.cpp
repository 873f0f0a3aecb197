#include "analysis/hull.h"

#include "analysis/polynomial.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// The largest or smallest value over the enclosing loops; null if it is not linear in them.
ExprPtr extreme(ExprPtr expr, bool largest, const std::vector<Enclosing> &enclosing) {
  for (const Enclosing &outer : enclosing | std::views::reverse) {
    if (!outer.loop()) continue;
    const Range &range = outer.loop()->range;
    const auto growth = constantOf(slope(expr, range.index));
    if (growth == 0) continue;
    const auto step = constantOf(range.step);
    if (!growth || !step) return nullptr;
    const ExprPtr &end = ((*growth > 0) == (*step > 0)) == largest ? range.last : range.first;
    expr = substitute(expr, range.index, end);
  }
  return simplified(expr);
}

ExprPtr extreme(const std::vector<Access> &accesses, std::size_t dimension, bool largest) {
  std::vector<ExprPtr> ends;
  for (const Access &access : accesses) {
    const ExprPtr end = extreme(access.subscripts()[dimension], largest, access.enclosing);
    if (!end) return nullptr;
    const auto like = std::ranges::find_if(
        ends, [&](const ExprPtr &old) { return constantOf(simplified(end - old)).has_value(); });
    if (like == ends.end())
      ends.push_back(end);
    else if ((constantOf(simplified(end - *like)) > 0) == largest)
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
           (calls(*term.factors[0], Intrinsic::Min, Intrinsic::Max));
  });
  if (found == terms.end() || depth == 0) return toExpr(terms);
  const Term extremum = std::move(*found);
  terms.erase(found);
  const auto with = [&](int arg) {
    return distributed(toExpr(terms) + integer(extremum.coefficient) * extremum.factors[0]->args[arg],
                       depth - 1);
  };
  const bool largest = (calls(*extremum.factors[0], Intrinsic::Max)) == (extremum.coefficient > 0);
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
