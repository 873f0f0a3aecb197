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

/// Whether matmul can run at the execution's place. Call it after Execution::choose.
bool matmulAvailable(Execution &execution);

/// c = a b, where c overlaps neither a nor b. T is float, double, a fortran::Complex, std::int32_t or
/// std::int64_t.
template <class T> void matmul(Execution &execution, MatrixView<T> c, MatrixView<T> a, MatrixView<T> b);

} // namespace f90cuda
