// Loop bodies as the compiler would write them, for both compilers.
#pragma once

#include "f90cuda/array.h"
#include "f90cuda/random.h"

namespace f90cuda {

extern Module benchmarkModule;

/// y = A x + y / 2, with A in compressed rows.
struct SparseProduct {
  Input<int, 1> first, column;
  Input<double, 1> value, x;
  Array<double, 1> y;

  struct Totals {
    double sum = 0;
    F90CUDA_INLINE void merge(const Totals &other) { sum += other.sum; }
  };
  struct Row {
    int i;
    int first;
  };

  F90CUDA_INLINE Index begin(Index number, Row &row) const {
    row.i = static_cast<int>(number);
    row.first = first(row.i);
    return Index{first(row.i + 1)} - row.first;
  }
  F90CUDA_INLINE void entry(const Row &row, Index k, Totals &totals) const {
    totals.sum += value(row.first + k) * x(column(row.first + k));
  }
  F90CUDA_INLINE void end(Row &row, const Totals &totals) const { y(row.i) = 0.5 * y(row.i) + totals.sum; }
};

struct CountIntoBins {
  Input<double, 1> x;
  Array<std::int64_t, 1> counts;
  double binCount;
  using Totals = NoTotals;

  template <class Bins> F90CUDA_INLINE void operator()(Totals & /*totals*/, Bins &bins, Index i) const {
    bins.add(&counts(static_cast<int>(binCount * x(i))), std::int64_t{1});
  }
};

struct ThrowDarts {
  struct Totals {
    Index hits = 0;
    F90CUDA_INLINE void merge(const Totals &other) { hits += other.hits; }
  };

  F90CUDA_INLINE void operator()(Totals &totals, Generator &generator, Index) const {
    const auto x = generator.next<double>(), y = generator.next<double>();
    if (x * x + y * y < 1) ++totals.hits;
  }
};

} // namespace f90cuda
