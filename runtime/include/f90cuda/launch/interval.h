// Interval arithmetic, with which a launcher finds the elements that its loops can reach before it runs them.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda {

struct Interval {
  static constexpr Index infinity = Index{1} << 60;
  Index low = -infinity;
  Index high = infinity;

  Interval() = default;
  Interval(Index value);
  Interval(Index from, Index to);

  bool empty() const { return low > high; }
  bool boundedBelow() const { return low > -infinity; }
  bool boundedAbove() const { return high < infinity; }
  bool bounded() const { return boundedBelow() && boundedAbove(); }
};

Interval operator+(Interval left, Interval right);
Interval operator-(Interval operand);
Interval operator-(Interval left, Interval right);
Interval operator*(Interval left, Interval right);
Interval operator/(Interval left, Interval right);

namespace interval {

Interval min(Interval left, Interval right);
Interval max(Interval left, Interval right);
Interval abs(Interval operand);
Interval mod(Interval dividend, Interval divisor);
Interval modulo(Interval dividend, Interval divisor);
Interval either(Interval left, Interval right);
Interval atLeast(Interval value, Interval bound);
Interval atMost(Interval value, Interval bound);
/// The values that a DO variable takes: empty if the loop never runs.
Interval loop(Interval first, Interval last, Interval step);
/// The most iterations that such a loop makes.
Index mostTrips(Interval first, Interval last, Interval step);
/// A guess at how many it makes, for the cost model.
double typicalTrips(Interval first, Interval last, Interval step);

/// The values after they have wrapped round in a `T`.
template <class T> Interval wrapped(Interval value) {
  constexpr Index limit = Index{1} << (8 * sizeof(T) - 1);
  return value.low >= -limit && value.high < limit ? value : Interval();
}

} // namespace interval

} // namespace f90cuda
