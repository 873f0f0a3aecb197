// What every target accumulates, as Totals of reduce.h and a Body of map.h.
#pragma once

#include "f90cuda/array.h"
#include "f90cuda/map.h"

namespace f90cuda::stats {

/// Values are multiplied by `scale`, a power of two, and then measured from `pivot`.
struct Frame {
  double pivot = 0;
  double scale = 1;
};

/// `T` is double, or a SIMD vector of them.
template <class T> struct SumsOf {
  T sum{};
  T lost{};    ///< What rounding has taken from `sum`.
  T squares{}; ///< Of the distances from the pivot.
  T minimum = T{} + highest<double>();
  T maximum = T{} + lowest<double>();

  F90CUDA_INLINE void add(const T &value, const Frame &frame) {
    const T scaled = value * frame.scale;
    const T distance = scaled - frame.pivot;
    addToSum(scaled);
    squares += distance * distance;
    widen(value, value);
  }

  F90CUDA_INLINE void merge(const SumsOf &other) {
    addToSum(other.sum);
    lost += other.lost;
    squares += other.squares;
    widen(other.minimum, other.maximum);
  }

private:
  /// Knuth's TwoSum.
  F90CUDA_INLINE void addToSum(const T &term) {
    const T next = sum + term;
    const T taken = next - sum;
    lost += (sum - (next - taken)) + (term - taken);
    sum = next;
  }

  F90CUDA_INLINE void widen(const T &low, const T &high) {
    minimum = low < minimum ? low : minimum;
    maximum = high > maximum ? high : maximum;
  }
};

using Sums = SumsOf<double>;

struct SumsBody {
  using Totals = Sums;
  static constexpr Layout layout{.lanes = 2, .batch = 4};

  Stream<double> values;
  Frame frame;

  Index lead() const { return values.lead(); }
  bool alignedAt(Index iteration) const { return values.alignedAt(iteration, layout.lanes); }

  template <int Lanes> F90CUDA_INLINE void operator()(Sums &sums, const Point<1, Lanes> &point) const {
    const Pack<double, Lanes> pack = values.at<Lanes>(point[0]);
    for (const double value : pack.values) sums.add(value, frame);
  }
};

} // namespace f90cuda::stats
