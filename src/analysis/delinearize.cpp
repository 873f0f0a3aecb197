#include "analysis/delinearize.h"

#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::analysis {

using namespace ir;

namespace {

using Factors = std::vector<ExprPtr>;

/// `factors` less those of `stride`, if it has them all.
std::optional<Factors> divided(Factors factors, const Factors &stride) {
  for (const ExprPtr &factor : stride) {
    const auto found = std::ranges::find_if(factors, [&](const ExprPtr &own) { return equal(own, factor); });
    if (found == factors.end()) return std::nullopt;
    factors.erase(found);
  }
  return factors;
}

/// What multiplies the varying factors, the shortest first. The first is always 1.
std::vector<Factors> stridesOf(const std::vector<Access> &accesses, std::size_t dimension,
                               const Changes &nest) {
  std::vector<Factors> strides{{}};
  for (const Access &access : accesses)
    for (Term term : expand(access.subscripts()[dimension])) {
      if (std::erase_if(term.factors, [&](const ExprPtr &factor) { return !nest.spare(factor); }) == 0)
        continue;
      if (std::ranges::none_of(strides, [&](const Factors &old) { return sameFactors(old, term.factors); }))
        strides.push_back(term.factors);
    }
  std::ranges::stable_sort(strides, {}, &Factors::size);
  return strides;
}

std::vector<ExprPtr> split(const ExprPtr &subscript, const std::vector<Factors> &strides) {
  std::vector<Polynomial> parts(strides.size());
  for (const Term &term : expand(subscript))
    for (std::size_t level = strides.size(); level-- > 0;)
      if (auto rest = divided(term.factors, strides[level])) {
        parts[level].push_back({term.coefficient, std::move(*rest)});
        break;
      }
  std::vector<ExprPtr> result;
  result.reserve(parts.size());
  for (const Polynomial &part : parts) result.push_back(toExpr(part));
  return result;
}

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

/// How far apart one level's values can be, over all the accesses.
ExprPtr spread(const std::vector<Access> &accesses, const std::vector<std::vector<ExprPtr>> &parts,
               std::size_t level) {
  std::vector<ExprPtr> ends[2];
  for (std::size_t number = 0; number < accesses.size(); ++number)
    for (const bool largest : {false, true}) {
      const ExprPtr end = extreme(parts[number][level], largest, accesses[number].guards);
      if (!end) return nullptr;
      auto &known = ends[largest ? 1 : 0];
      if (std::ranges::none_of(known, [&](const ExprPtr &old) { return equal(old, end); }))
        known.push_back(end);
    }
  ExprPtr low = ends[0][0];
  ExprPtr high = ends[1][0];
  for (const ExprPtr &end : ends[0] | std::views::drop(1)) low = minimum(low, end);
  for (const ExprPtr &end : ends[1] | std::views::drop(1)) high = maximum(high, end);
  return maximum(toExpr(expand(high - low)), integer(0));
}

} // namespace

std::vector<ExprPtr> delinearize(std::vector<Access> &accesses, const Changes &nest, const Changes &region) {
  std::vector<ExprPtr> conditions;
  for (std::size_t dimension = accesses[0].subscripts().size(); dimension-- > 0;) {
    const std::vector<Factors> strides = stridesOf(accesses, dimension, nest);
    if (strides.size() == 1) continue;
    std::vector<std::vector<ExprPtr>> parts;
    parts.reserve(accesses.size());
    for (const Access &access : accesses) parts.push_back(split(access.subscripts()[dimension], strides));

    ExprPtr fits = logical(true);
    ExprPtr reach = integer(0);
    const auto magnitude = [&](std::size_t level) {
      return level == 0 ? integer(1) : intrinsic("abs", indexType, {toExpr(Term{1, strides[level]})});
    };
    for (std::size_t level = 0; level + 1 < strides.size() && fits; ++level) {
      const ExprPtr width = spread(accesses, parts, level);
      if (width) reach = reach + width * magnitude(level);
      fits = width ? binary(Op::And, fits, binary(Op::Less, reach, magnitude(level + 1))) : nullptr;
    }
    if (!fits || !region.precomputable(fits)) continue;

    conditions.push_back(fits);
    for (std::size_t number = 0; number < accesses.size(); ++number) {
      std::vector<ExprPtr> args = accesses[number].element->args;
      args.insert(args.erase(args.begin() + 1 + dimension), parts[number].begin(), parts[number].end());
      accesses[number].element = withArgs(*accesses[number].element, std::move(args));
    }
  }
  return conditions;
}

} // namespace f90cuda::analysis
