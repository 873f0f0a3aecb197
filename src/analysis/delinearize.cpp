#include "analysis/delinearize.h"

#include "analysis/hull.h"
#include "analysis/polynomial.h"

#include <algorithm>
#include <numeric>

namespace f90cuda::analysis {

using namespace loops;

namespace {

using Factors = std::vector<ExprPtr>;

/// Every order of this many strides is tried.
constexpr std::size_t mostStrides = 4;

/// A stride such as `n + 2` stays one factor.
Polynomial termsOf(const ExprPtr &subscript, const Changes &nest) {
  return expand(subscript, [&](const ExprPtr &factor) { return nest.isInvariant(factor); });
}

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
    for (Term term : termsOf(access.subscripts()[dimension], nest)) {
      if (std::erase_if(term.factors, [&](const ExprPtr &factor) { return !nest.isInvariant(factor); }) == 0)
        continue;
      if (std::ranges::none_of(strides, [&](const Factors &old) { return sameFactors(old, term.factors); }))
        strides.push_back(term.factors);
    }
  std::ranges::sort(strides, {}, &Factors::size);
  return strides;
}

std::vector<ExprPtr> split(const ExprPtr &subscript, const std::vector<Factors> &strides,
                           const Changes &nest) {
  std::vector<Polynomial> parts(strides.size());
  for (const Term &term : termsOf(subscript, nest))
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

/// One of the subscripts that a subscript comes apart into, measured in elements.
struct Level {
  ExprPtr reach; ///< How far apart its values can be. Null if that is not known beforehand.
  ExprPtr gap;   ///< How far apart two different values are at least.
};

Level measure(const std::vector<Access> &accesses, std::size_t dimension, const Factors &stride,
              const Changes &region) {
  const ExprPtr size =
      stride.empty() ? integer(1) : intrinsic(Intrinsic::Abs, indexType, {toExpr(Term{1, stride})});
  std::int64_t divisor = 0;
  for (const Access &access : accesses)
    for (const Term &term : expand(access.subscripts()[dimension] - accesses[0].subscripts()[dimension]))
      divisor = std::gcd(divisor, term.coefficient);
  for (const Term &term : expand(accesses[0].subscripts()[dimension]))
    if (!term.factors.empty()) divisor = std::gcd(divisor, term.coefficient);
  Bounds hull = hullOf(accesses, dimension);
  if (!hull.lower) hull = hullOf(accesses, dimension, Fit::Loose);
  const ExprPtr width = hull.lower ? maximum(simplified(hull.upper - hull.lower), integer(0)) : nullptr;
  return {width && region.isPrecomputable(width) ? width * size : nullptr,
          integer(std::max<std::int64_t>(divisor, 1)) * size};
}

/// False where it is plain that it cannot be, as when each row reaches the first element of the next.
ExprPtr isLess(const ExprPtr &reach, const ExprPtr &gap) {
  const ExprRewriter takenAsPositive = [&](const ExprPtr &node) -> ExprPtr {
    const bool isClamp = calls(*node, Intrinsic::Max) && constantOf(node->args[1]) == 0;
    return isClamp || calls(*node, Intrinsic::Abs) ? rewrite(node->args[0], takenAsPositive) : nullptr;
  };
  const Polynomial step = expand(rewrite(gap, takenAsPositive));
  const auto takesManySteps = [&](const Term &term) {
    const std::optional<Factors> steps = divided(term.factors, step[0].factors);
    return term.coefficient > 0 && steps && !steps->empty();
  };
  const bool isFurther = step.size() == 1 && !step[0].factors.empty() &&
                         std::ranges::any_of(expand(rewrite(reach, takenAsPositive)), takesManySteps);
  return isFurther || constantOf(simplified(rewrite(reach - gap, takenAsPositive))) >= 0
             ? logical(false)
             : binary(Op::Less, reach, gap);
}

/// Whether, in some order that starts with the first, no level can make up for a step of the next. Or null.
ExprPtr nested(const std::vector<Level> &levels) {
  std::vector<std::size_t> order(levels.size());
  std::iota(order.begin(), order.end(), 0);
  ExprPtr any = logical(false);
  do {
    ExprPtr fits = logical(true);
    ExprPtr reach = integer(0);
    for (std::size_t position = 1; position < order.size(); ++position) {
      const ExprPtr &inner = levels[order[position - 1]].reach;
      if (inner) reach = reach + inner;
      fits = binary(Op::And, fits, inner ? isLess(reach, levels[order[position]].gap) : logical(false));
    }
    any = binary(Op::Or, any, fits);
  } while (order.size() <= mostStrides && std::next_permutation(order.begin() + 1, order.end()));
  return constantOf(any) == 0 ? nullptr : any;
}

} // namespace

std::vector<ExprPtr> delinearize(std::vector<Access> &accesses, const Changes &nest, const Changes &region) {
  std::vector<ExprPtr> conditions;
  for (std::size_t dimension = accesses[0].subscripts().size(); dimension-- > 0;) {
    const std::vector<Factors> strides = stridesOf(accesses, dimension, nest);
    if (strides.size() == 1) continue;
    std::vector<Access> apart = accesses;
    for (Access &access : apart) {
      const std::vector<ExprPtr> parts = split(access.subscripts()[dimension], strides, nest);
      std::vector<ExprPtr> args = access.element->args;
      args.insert(args.erase(args.begin() + 1 + dimension), parts.begin(), parts.end());
      access.element = withArgs(*access.element, std::move(args));
    }
    std::vector<Level> levels;
    levels.reserve(strides.size());
    for (std::size_t level = 0; level < strides.size(); ++level)
      levels.push_back(measure(apart, dimension + level, strides[level], region));
    const ExprPtr fits = nested(levels);
    if (!fits || !region.isPrecomputable(fits)) continue;
    conditions.push_back(fits);
    accesses = std::move(apart);
  }
  return conditions;
}

} // namespace f90cuda::analysis
