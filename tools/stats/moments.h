// Moments that can be merged, and the statistics that follow from them.
#pragma once

#include "sums.h"

#include <functional>

namespace f90cuda::stats {

/// 113 bits, and an exponent that holds the square of any double.
#ifdef __SIZEOF_FLOAT128__
using Wide = __float128;
#else
using Wide = long double;
#endif

struct Moments {
  Index count = 0;
  double minimum = highest<double>();
  double maximum = lowest<double>();
  Wide sum = 0;        ///< This and `deviations` mean nothing if an extreme is infinite.
  Wide deviations = 0; ///< The sum of the squared distances from the mean.

  static Moments repeated(double value, Index count);
  /// Of `count` values in memory, one of which is `sample`. Calls `sumsIn` once, and again in a better frame
  /// if the squares left the range of a double or `sample` was far from the mean.
  static Moments measure(Index count, double sample, const std::function<Sums(const Frame &)> &sumsIn);
  void merge(const Moments &other);
};

struct Statistics {
  double maximum, minimum, mean, variance, deviation;
};

Statistics statisticsOf(const Moments &moments, bool population);
/// Whether they differ by no more than the order of additions explains.
bool agree(const Moments &one, const Moments &other);

} // namespace f90cuda::stats
