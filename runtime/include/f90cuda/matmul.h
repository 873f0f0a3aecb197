// MATMUL.
#pragma once

#include "f90cuda/abi/execution.h"

namespace f90cuda {

/// Element (i, j), counted from 0, is at data[i * rowStride + j * columnStride]. Strides may be negative, and
/// that of an extent of 1 is ignored: a vector is a matrix of one row or one column.
template <class T> struct MatrixView {
  T *data;
  Index rows;
  Index columns;
  Index rowStride;
  Index columnStride;

  F90CUDA_INLINE T &operator()(Index i, Index j) const { return data[i * rowStride + j * columnStride]; }
  F90CUDA_INLINE MatrixView transposed() const { return {data, columns, rows, columnStride, rowStride}; }
};

/// With up to this many rows or columns, filling tiles costs more than it saves.
constexpr Index thinColumns = 3;

/// Threads divide only the tiles of the result. With few of those, they spend their time copying the factors.
inline bool isTooDeepForThreads(double rows, double columns, double depth) {
  constexpr double fewTiles = 64 * 64;
  return rows > thinColumns && columns > thinColumns && rows * columns < fewTiles && depth > rows * columns;
}

/// Whether matmul can run at the execution's place. Call it after Execution::choose.
bool matmulAvailable(Execution &execution);

/// c = a b, where c overlaps neither a nor b. T is float, double, a fortran::Complex, std::int32_t or
/// std::int64_t. False if real sums could overflow in some order; c is then undefined.
template <class T> bool matmul(Execution &execution, MatrixView<T> c, MatrixView<T> a, MatrixView<T> b);

} // namespace f90cuda
