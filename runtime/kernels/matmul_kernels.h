// What the parts of matmul have in common.
#pragma once

#include "f90cuda/device/complex_type.h"
#include "f90cuda/matmul.h"

/// Calls `macro(type, suffix)` for each element type.
#define F90CUDA_MATMUL_TYPES(macro)                                                                          \
  macro(std::int32_t, i4) macro(std::int64_t, i8) macro(float, r4) macro(double, r8)                         \
      macro(fortran::Complex<float>, c4) macro(fortran::Complex<double>, c8)

namespace f90cuda {

/// The side of the square of c that a block computes.
constexpr int matmulTile = 64;

/// c = a b. It is also a Body of rows.h, with a row for each element of c, which suits a thin c.
template <class T> struct Product {
  MatrixView<T> c, a, b;

  struct Totals {
    T sum{};
    F90CUDA_INLINE void merge(const Totals &other) { sum += other.sum; }
  };
  struct Row {
    Index i, j;
  };

  F90CUDA_INLINE Index begin(Index element, Row &row) const {
    row = c.columns == 1 ? Row{element, 0} : Row{element % c.rows, element / c.rows};
    return a.columns;
  }
  F90CUDA_INLINE void entry(const Row &row, Index k, Totals &totals) const {
    totals.sum += a(row.i, k) * b(k, row.j);
  }
  F90CUDA_INLINE void end(Row &row, const Totals &totals) const { c(row.i, row.j) = totals.sum; }

  Product transposed() const { return {c.transposed(), b.transposed(), a.transposed()}; }
};

/// Whether going down a column takes smaller steps in memory than going along a row.
template <class T> F90CUDA_INLINE bool isColumnMajor(const MatrixView<T> &matrix) {
  if (matrix.rows == 1 || matrix.columns == 1) return matrix.rows > 1;
  return fortran::abs(matrix.rowStride) <= fortran::abs(matrix.columnStride);
}

/// Blocked for the caches, on the CPU's threads.
template <class T> void multiplyOnThreads(Execution &execution, const Product<T> &product);

/// False, with nothing done, if cuBLAS is absent or cannot take these types and strides.
template <class T> bool multiplyWithCublas(const Product<T> &product);

} // namespace f90cuda
