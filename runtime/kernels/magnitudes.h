// How large the numbers in an array are. Libraries add products in orders of their own, so another one may
// take their place only where no order can overflow.
#pragma once

#include "f90cuda/abi/execution.h"

#include <array>

namespace f90cuda {

/// Sums below two to this power are lost in the rounding of values near HUGE, with a few bits to spare.
template <class Real> constexpr int negligibleExponent = sizeof(Real) == 4 ? 100 : 960;

/// Some elements of a real or complex array, at an execution's place.
struct Elements {
  struct Dimension {
    Index count = 1;
    Index stride = 0;
    bool operator==(const Dimension &) const = default;
  };
  /// The part of a matrix whose column j has the rows from `first + slope * j` to `last + slope * j`.
  struct Band {
    Index slope = 0; ///< Zero for all of the array.
    Index first = 0;
    Index last = 0;
    bool operator==(const Band &) const = default;
  };
  static constexpr int mostRank = 7;

  const void *first = nullptr; ///< Null if there are none.
  int width = 1;               ///< Of an element, in real numbers.
  Dimension dimensions[mostRank];
  Band band;

  bool operator==(const Elements &) const = default;
};

/// The least e, from zero up, for which `count` is below two to the power e.
inline int exponentAbove(Index count) { return count > 0 ? 64 - __builtin_clzll(count) : 0; }

/// The same for the magnitudes of a few numbers on the host. It is not negligible for an infinity or a NaN.
template <class Real> int exponentAbove(const Real *numbers, int count);

/// The same for each of two arrays, with one wait. It is not negligible if the place cannot run the search.
template <class Real>
std::array<int, 2> exponentsAbove(Execution &execution, const Elements &first, const Elements &second = {});

} // namespace f90cuda
