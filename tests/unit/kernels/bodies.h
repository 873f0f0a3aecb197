// The loop bodies of the tests, for both compilers.
#pragma once

#include "f90cuda/complex.h"
#include "f90cuda/random.h"
#include "f90cuda/scatter.h"

namespace f90cuda {

extern Module bodiesModule;

/// Every entry of every row has its own weight, so that one lost, repeated or misplaced changes the sum.
F90CUDA_INLINE Index weightOf(Index row, Index k) { return (row * 7 + k) % 1009 + 1; }

struct RowResult {
  Index sum = 0;
  Index last = -1;
  double harmonic = 0; ///< Its bits depend on the order of the terms.
  int ends = 0;
};

struct WeighRows {
  const Index *lengths;
  RowResult *results;

  struct Totals {
    Index sum = 0;
    Index last = -1;
    double harmonic = 0;
    F90CUDA_INLINE void merge(const Totals &other) {
      sum += other.sum;
      last = fortran::max(last, other.last);
      harmonic += other.harmonic;
    }
  };
  struct Row {
    Index number;
  };

  F90CUDA_INLINE Index begin(Index number, Row &row) const {
    row.number = number;
    return lengths[number];
  }
  F90CUDA_INLINE void entry(const Row &row, Index k, Totals &totals) const {
    totals.merge({weightOf(row.number, k), k, 1 / static_cast<double>(k + 1)});
  }
  F90CUDA_INLINE void end(Row &row, const Totals &totals) const {
    RowResult &result = results[row.number];
    result = {totals.sum, totals.last, totals.harmonic, result.ends + 1};
  }
};

/// Draws a double, a float and a double, and keeps the last.
struct DrawThree {
  double *last;

  struct Totals {
    Index hits = 0;
    F90CUDA_INLINE void merge(const Totals &other) { hits += other.hits; }
  };
  F90CUDA_INLINE void operator()(Totals &totals, Generator &generator, Index iteration) const {
    const auto first = generator.next<double>();
    if (first < generator.next<float>()) totals.hits += iteration;
    last[iteration] = generator.next<double>();
  }
};

/// Adds a little to the chosen element, unless the choice is negative.
template <class T> struct AddToChosen {
  const int *choices;
  T *elements;

  struct Totals {
    Index iterations = 0;
    F90CUDA_INLINE void merge(const Totals &other) { iterations += other.iterations; }
  };

  template <class Bins> F90CUDA_INLINE void operator()(Totals &totals, Bins &bins, Index iteration) const {
    ++totals.iterations;
    if (choices[iteration] >= 0) bins.add(elements + choices[iteration], T(iteration % 3 + 1));
  }
};
using AddInt32 = AddToChosen<std::int32_t>;
using AddInt64 = AddToChosen<std::int64_t>;
using AddFloat = AddToChosen<float>;
using AddDouble = AddToChosen<double>;

/// The intrinsics for which a GPU has code of its own.
struct CompareDivisions {
  struct Totals {
    Index differences = 0;
    Index shortcuts = 0;
    F90CUDA_INLINE void merge(const Totals &other) {
      differences += other.differences;
      shortcuts += other.shortcuts;
    }
  };
  static constexpr Layout layout{};

  F90CUDA_INLINE static std::uint64_t scrambled(std::uint64_t x) {
    for (int round = 0; round < 3; ++round) x = (x ^ x >> 29) * 0x9e3779b97f4a7c15 + 1;
    return x ^ x >> 32;
  }

  /// Often with the fractions and exponents at which rounding is hardest: zeros, infinities and subnormals
  /// too.
  F90CUDA_INLINE static double operand(std::uint64_t seed) {
    constexpr std::uint64_t ones = (std::uint64_t{1} << 52) - 1;
    const std::uint64_t bits = scrambled(seed), kind = scrambled(bits);
    const std::uint64_t few = bits & ((1U << (kind >> 8) % 8) - 1);
    const std::uint64_t fraction = kind % 4 == 0 ? few : kind % 4 == 1 ? ones - few : bits & ones;
    const std::uint64_t any = bits >> 52 & 2047, choice = (kind >> 16) % 32;
    const std::uint64_t exponent = choice == 0 ? 0 : choice == 1 ? 2047 : choice < 6 ? any : 900 + any % 256;
    return fortran::transfer<double>(bits >> 63 << 63 | exponent << 52 | fraction);
  }

  F90CUDA_INLINE void operator()(Totals &totals, const Point<1> &point) const {
    const double a = operand(2 * point[0]), b = operand(2 * point[0] + 1), expected = a / b;
    ++totals.shortcuts;
    const double counted = fortran::divideByReciprocal(a, b, [&](double, double) {
      --totals.shortcuts;
      return expected;
    });
    const double results[] = {counted, fortran::divide(a, b)};
    for (const double result : results)
      if (fortran::isnan(expected) ? !fortran::isnan(result)
                                   : fortran::transfer<Index>(result) != fortran::transfer<Index>(expected))
        ++totals.differences;
  }
};

struct ApplyIntrinsics {
  using Totals = NoTotals;
  static constexpr Layout layout{};
  static constexpr int count = 26;
  double *results;

  F90CUDA_INLINE void operator()(Totals &, const Point<1> &point) const {
    namespace f = fortran;
    const int i = static_cast<int>(point[0]) - 50;
    const double x = 0.25 * i;
    const f::Complex<double> z{x, 0.3};
    const double values[count] = {1.0 * f::popcnt(i),
                                  1.0 * f::leadz(static_cast<std::int16_t>(i)),
                                  1.0 * f::trailz(Index{i}),
                                  1.0 * f::ishft(i, i % 33),
                                  1.0 * f::nint<int>(x),
                                  1.0 * f::floor<std::int8_t>(x),
                                  1.0 * f::exponent(x),
                                  f::power(x + 0.1, i / 8),
                                  f::power<7>(x),
                                  f::erfc_scaled(x),
                                  f::gamma(x + 0.1),
                                  f::log_gamma(x + 0.1),
                                  f::bessel_jn(2, x),
                                  f::bessel_y1(x + 13),
                                  f::modulo(x, -1.5),
                                  f::spacing(x),
                                  f::rrspacing(x),
                                  f::nearest(x, -1.0),
                                  f::sqrt(z).im,
                                  f::log(z).re,
                                  f::tan(z).re,
                                  f::acos(z).im,
                                  f::atanh(z).re,
                                  f::power(z, z).im,
                                  f::power(z, -3).re,
                                  (z / f::conjg(z)).im};
    for (int item = 0; item < count; ++item) results[point[0] * count + item] = values[item];
  }
};

} // namespace f90cuda
