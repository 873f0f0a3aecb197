#include "analysis/polynomial.h"

#include <algorithm>

namespace f90cuda::analysis {

using namespace loops;

namespace {

constexpr std::int64_t largestCoefficient = std::int64_t{1} << 40;
constexpr std::size_t mostTerms = 64;

void add(Polynomial &sum, Term term) {
  const auto like =
      std::ranges::find_if(sum, [&](const Term &old) { return sameFactors(old.factors, term.factors); });
  if (like == sum.end()) {
    if (term.coefficient != 0) sum.push_back(std::move(term));
  } else {
    like->coefficient += term.coefficient;
    if (like->coefficient == 0) sum.erase(like);
  }
}

std::optional<Polynomial> multiply(const Polynomial &left, const Polynomial &right) {
  if (left.size() * right.size() > mostTerms) return std::nullopt;
  Polynomial product;
  for (const Term &a : left)
    for (const Term &b : right) {
      Term term{0, a.factors};
      if (__builtin_mul_overflow(a.coefficient, b.coefficient, &term.coefficient) ||
          std::abs(term.coefficient) > largestCoefficient)
        return std::nullopt;
      term.factors.insert(term.factors.end(), b.factors.begin(), b.factors.end());
      add(product, std::move(term));
    }
  return product;
}

Polynomial combine(Polynomial left, std::int64_t sign, const Polynomial &right) {
  for (const Term &term : right) add(left, {sign * term.coefficient, term.factors});
  return left;
}

} // namespace

bool isTransparent(const Expr &expr) {
  if (!expr.type.isInteger()) return false;
  return expr.op == Op::Parentheses || (expr.op == Op::Convert && expr.args[0]->type.isInteger() &&
                                        expr.type.kind >= std::min(4, expr.args[0]->type.kind));
}

bool sameFactors(const std::vector<ExprPtr> &left, const std::vector<ExprPtr> &right) {
  return std::ranges::is_permutation(left, right,
                                     [](const ExprPtr &a, const ExprPtr &b) { return equal(a, b); });
}

Polynomial expand(const ExprPtr &expr, const std::function<bool(const ExprPtr &)> &keepWhole) {
  if (const auto value = constantOf(expr);
      value && *value > -largestCoefficient && *value < largestCoefficient)
    return combine({}, 1, {{*value, {}}});
  const auto arg = [&](int position) { return expand(expr->args[position], keepWhole); };
  const auto factor = [&](int position) {
    const Polynomial terms = arg(position);
    const bool isKept = terms.size() > 1 && keepWhole && keepWhole(expr->args[position]);
    return isKept ? Polynomial{{1, {toExpr(terms)}}} : terms;
  };
  if (isTransparent(*expr)) return arg(0);
  switch (expr->op) {
  case Op::Negate: return combine({}, -1, arg(0));
  case Op::Add: return combine(arg(0), 1, arg(1));
  case Op::Subtract: return combine(arg(0), -1, arg(1));
  case Op::Multiply:
    if (auto product = multiply(factor(0), factor(1))) return *product;
    break;
  default: break;
  }
  return {{1, {expr}}};
}

ExprPtr toExpr(const Term &term) {
  ExprPtr product = integer(term.coefficient);
  for (const ExprPtr &factor : term.factors) product = product * factor;
  return product;
}

ExprPtr toExpr(const Polynomial &polynomial) {
  ExprPtr sum = integer(0);
  for (const Term &term : polynomial)
    sum = term.coefficient < 0 && constantOf(sum) != 0 ? sum - toExpr(Term{-term.coefficient, term.factors})
                                                       : sum + toExpr(term);
  return sum;
}

ExprPtr slope(const ExprPtr &expr, const Variable *index) {
  Polynomial derivative;
  for (Term term : expand(expr)) {
    const auto uses =
        std::ranges::count_if(term.factors, [&](const ExprPtr &f) { return mentions(f, index); });
    if (uses == 0) continue;
    const auto removed = std::erase_if(
        term.factors, [&](const ExprPtr &f) { return f->op == Op::Variable && f->variable == index; });
    if (uses != 1 || removed != 1) return nullptr;
    add(derivative, std::move(term));
  }
  return toExpr(derivative);
}

bool areEqual(const ExprPtr &one, const ExprPtr &other) { return expand(one - other).empty(); }

bool sameElement(const ExprPtr &one, const ExprPtr &other) {
  return std::equal(one->args.begin() + 1, one->args.end(), other->args.begin() + 1, areEqual);
}

} // namespace f90cuda::analysis
