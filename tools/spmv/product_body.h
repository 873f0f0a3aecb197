// y = A x as a Body of rows.h.
#pragma once

#include "f90cuda/array.h"
#include "f90cuda/device/complex_type.h"

namespace f90cuda::spmv {

template <class T> struct ProductBody {
  Input<Index, 1> first;
  Input<int, 1> column;
  Input<T, 1> value, x;
  T *y;

  struct Totals {
    T sum{};
    F90CUDA_INLINE void merge(const Totals &other) { sum += other.sum; }
  };
  struct Row {
    Index number;
    Index first;
  };

  F90CUDA_INLINE Index begin(Index number, Row &row) const {
    row = {number, first(number)};
    return first(number + 1) - row.first;
  }
  F90CUDA_INLINE void entry(const Row &row, Index k, Totals &totals) const {
    totals.sum += value(row.first + k) * x(column(row.first + k));
  }
  F90CUDA_INLINE void end(Row &row, const Totals &totals) const { y[row.number] = totals.sum; }
};

using RealProduct = ProductBody<double>;
using ComplexProduct = ProductBody<fortran::Complex<double>>;

} // namespace f90cuda::spmv
