#include "analysis/hull.h"

#include "analysis/polynomial.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// What the index cannot pass, also in a loop over tiles or within one.
ExprPtr looseEnd(const Range &range, bool largest, const std::vector<Enclosing> &enclosing) {
  const auto step = constantOf(range.step);
  if (!step) return (largest ? maximum : minimum)(range.first, range.last);
  const ExprPtr &end = (*step > 0) == largest ? range.last : range.first;
  const auto moves = [&](const ExprPtr &bound) {
    return std::ranges::any_of(
        enclosing, [&](const Enclosing &outer) { return outer.loop() && mentions(bound, outer.index()); });
  };
  if (!moves(end) || !calls(*end, largest ? Intrinsic::Min : Intrinsic::Max)) return end;
  const auto fixed = std::ranges::find_if_not(end->args, moves);
  return fixed == end->args.end() ? end : *fixed;
}

/// The largest or smallest value over the enclosing loops; null if it is not linear in them.
ExprPtr extreme(ExprPtr expr, bool largest, const std::vector<Enclosing> &enclosing, Fit fit) {
  for (const Enclosing &outer : enclosing | std::views::reverse) {
    if (!outer.loop()) continue;
    const Range &range = outer.loop()->range;
    const auto growth = constantOf(slope(expr, range.index));
    if (growth == 0) continue;
    const auto step = constantOf(range.step);
    if (!growth || (!step && fit == Fit::Tight)) return nullptr;
    const bool isUpper = (*growth > 0) == largest;
    const ExprPtr end = fit == Fit::Loose       ? looseEnd(range, isUpper, enclosing)
                        : (step > 0) == isUpper ? range.last
                                                : range.first;
    expr = substitute(expr, range.index, end);
  }
  return simplified(expr);
}

ExprPtr extreme(const std::vector<Access> &accesses, std::size_t dimension, bool largest, Fit fit) {
  std::vector<ExprPtr> ends;
  for (const Access &access : accesses) {
    const ExprPtr end = extreme(access.subscripts()[dimension], largest, access.enclosing, fit);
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

Bounds hullOf(const std::vector<Access> &accesses, std::size_t dimension, Fit fit) {
  const Bounds hull{extreme(accesses, dimension, false, fit), extreme(accesses, dimension, true, fit)};
  return hull.lower && hull.upper ? hull : Bounds{};
}

} // namespace f90cuda::analysis
