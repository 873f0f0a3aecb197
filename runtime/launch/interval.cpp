#include "f90cuda/launch/interval.h"

#include <algorithm>
#include <cstdlib>

namespace f90cuda {
namespace {

constexpr Index infinity = Interval::infinity;

Index saturatingProduct(Index left, Index right) {
  Index product = 0;
  if (__builtin_mul_overflow(left, right, &product)) return (left < 0) == (right < 0) ? infinity : -infinity;
  return std::clamp(product, -infinity, infinity);
}

Index largestMagnitude(Interval value) { return std::max(std::abs(value.low), std::abs(value.high)); }

} // namespace

Interval::Interval(Index value) : Interval(value, value) {}

Interval::Interval(Index from, Index to)
    : low(from <= -infinity || from >= infinity ? -infinity : from),
      high(to >= infinity || to <= -infinity ? infinity : to) {}

Interval operator+(Interval left, Interval right) {
  return {left.boundedBelow() && right.boundedBelow() ? left.low + right.low : -infinity,
          left.boundedAbove() && right.boundedAbove() ? left.high + right.high : infinity};
}

Interval operator-(Interval operand) { return {-operand.high, -operand.low}; }
Interval operator-(Interval left, Interval right) { return left + -right; }

Interval operator*(Interval left, Interval right) {
  const auto [low, high] =
      std::minmax({saturatingProduct(left.low, right.low), saturatingProduct(left.low, right.high),
                   saturatingProduct(left.high, right.low), saturatingProduct(left.high, right.high)});
  return {low, high};
}

Interval operator/(Interval left, Interval right) {
  if (!left.bounded()) return {};
  if (right.low <= 0 && right.high >= 0) return {-largestMagnitude(left), largestMagnitude(left)};
  const auto [low, high] = std::minmax(
      {left.low / right.low, left.low / right.high, left.high / right.low, left.high / right.high});
  return {low, high};
}

namespace interval {

Interval min(Interval left, Interval right) {
  return {std::min(left.low, right.low), std::min(left.high, right.high)};
}

Interval max(Interval left, Interval right) {
  return {std::max(left.low, right.low), std::max(left.high, right.high)};
}

Interval abs(Interval operand) {
  return {std::max({Index{0}, operand.low, -operand.high}), largestMagnitude(operand)};
}

Interval mod(Interval dividend, Interval divisor) {
  const Index limit = divisor.bounded() ? std::max(largestMagnitude(divisor) - 1, Index{0}) : infinity;
  return {std::clamp(dividend.low, -limit, Index{0}), std::clamp(dividend.high, Index{0}, limit)};
}

Interval modulo(Interval /*dividend*/, Interval divisor) {
  return {divisor.boundedBelow() ? std::min(divisor.low + 1, Index{0}) : -infinity,
          divisor.boundedAbove() ? std::max(divisor.high - 1, Index{0}) : infinity};
}

Interval either(Interval left, Interval right) {
  if (left.empty()) return right;
  if (right.empty()) return left;
  return {std::min(left.low, right.low), std::max(left.high, right.high)};
}

Interval atLeast(Interval value, Interval bound) { return {std::max(value.low, bound.low), value.high}; }
Interval atMost(Interval value, Interval bound) { return {value.low, std::min(value.high, bound.high)}; }

Interval loop(Interval first, Interval last, Interval step) {
  if (step.high < 0) return -loop(-first, -last, -step);
  if (step.low <= 0) return either(first, last);
  Interval values{first.low, last.high};
  if (values.bounded() && !values.empty() && first.low == first.high && step.low == step.high)
    values.high -= (values.high - values.low) % step.low;
  return values;
}

Index mostTrips(Interval first, Interval last, Interval step) {
  const Interval values = loop(first, last, step);
  if (values.empty()) return 0;
  if (!values.bounded()) return infinity;
  return (values.high - values.low) / std::max(abs(step).low, Index{1}) + 1;
}

double typicalTrips(Interval first, Interval last, Interval step) {
  constexpr double whenUnknown = 16;
  if (!first.bounded() || !last.bounded() || !step.bounded()) return whenUnknown;
  const auto middle = [](Interval value) { return 0.5 * static_cast<double>(value.low + value.high); };
  if (middle(step) == 0) return whenUnknown;
  return std::max((middle(last) - middle(first)) / middle(step) + 1, 0.0);
}

} // namespace interval
} // namespace f90cuda
