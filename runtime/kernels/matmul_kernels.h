// What the parts of matmul have in common.
#pragma once

#include "f90cuda/device/complex_type.h"
#include "f90cuda/device/reduce.h"
#include "f90cuda/matmul.h"

/// Calls `macro(type, suffix)` for each element type.
#define F90CUDA_MATMUL_TYPES(macro)                                                                          \
  macro(std::int32_t, i4) macro(std::int64_t, i8) macro(float, r4) macro(double, r8)                         \
      macro(fortran::Complex<float>, c4) macro(fortran::Complex<double>, c8)

namespace f90cuda {

/// The side of the square of c that a block computes.
constexpr int matmulTile = 64;

/// No less than the magnitude of either part. Integers wrap alike in every order, and count as nothing.
template <class T> F90CUDA_INLINE auto sizeOfFactor(T factor) {
  if constexpr (fortran::ComplexNumber<T>)
    return fortran::abs(factor.re) + fortran::abs(factor.im);
  else if constexpr (fortran::Real<T>)
    return fortran::abs(factor);
  else
    return 0.0F;
}

/// c = a b. It is also a Body of rows.h, with a row for each element of c, which suits a thin c.
template <class T> struct Product {
  using Size = decltype(sizeOfFactor(T{}));
  MatrixView<T> c, a, b;
  int *couldOverflow = nullptr; ///< Rows set it, unless it is null.

  struct Totals {
    T sum{};
    Size atMost = 0;
    F90CUDA_INLINE void add(T left, T right) {
      sum += left * right;
      atMost += sizeOfFactor(left) * sizeOfFactor(right);
    }
    F90CUDA_INLINE void merge(const Totals &other) {
      sum += other.sum;
      atMost += other.atMost;
    }
  };
  struct Row {
    Index i, j;
  };

  F90CUDA_INLINE Index begin(Index element, Row &row) const {
    row = c.columns == 1 ? Row{element, 0} : Row{element % c.rows, element / c.rows};
    return a.columns;
  }
  F90CUDA_INLINE void entry(const Row &row, Index k, Totals &totals) const {
    totals.add(a(row.i, k), b(k, row.j));
  }
  F90CUDA_INLINE void end(const Row &row, const Totals &totals) const {
    c(row.i, row.j) = totals.sum;
    if (couldOverflow && !(totals.atMost < highest<Size>())) *couldOverflow = 1;
  }

  Product transposed() const { return {c.transposed(), b.transposed(), a.transposed()}; }
};

/// Whether going down a column takes smaller steps in memory than going along a row.
template <class T> F90CUDA_INLINE bool isColumnMajor(const MatrixView<T> &matrix) {
  if (matrix.rows == 1 || matrix.columns == 1) return matrix.rows > 1;
  return fortran::abs(matrix.rowStride) <= fortran::abs(matrix.columnStride);
}

/// Blocked for the caches, on the CPU's threads.
template <class T> void multiplyOnThreads(Execution &execution, const Product<T> &product);

/// False, with nothing done, if its shape or its strides do not suit SIMD lanes.
template <class T> bool multiplyThinOnThreads(Execution &execution, const Product<T> &product);

/// False, with nothing done, if cuBLAS is absent or cannot take these types and strides.
template <class T> bool multiplyWithCublas(const Product<T> &product);

} // namespace f90cuda
