// Matrices in compressed rows, and vectors.
#pragma once

#include "f90cuda/device/complex_type.h"

#include <vector>

namespace f90cuda::spmv {

using Value = fortran::Complex<double>;

/// Indices count from 0.
struct Entry {
  int row;
  int column;
  Value value;
};

struct Vector {
  std::vector<Value> values;
  bool isComplex = false;
};

struct SparseMatrix {
  Index rows = 0;
  Index columns = 0;
  bool isComplex = false;
  std::vector<Index> first; ///< Where each row's entries start, and where the last one's end.
  std::vector<int> column;  ///< Rising within a row.
  std::vector<Value> value;
};

/// Repeated entries are summed.
SparseMatrix compress(Index rows, Index columns, bool isComplex, std::vector<Entry> entries);

/// The elements of a matrix of one row or one column.
Vector flatten(const SparseMatrix &matrix);

struct RowLengths {
  Index shortest = 0;
  Index median = 0;
  Index longest = 0;
  Index empty = 0;
  double mean = 0;
  double deviation = 0;
};

RowLengths rowLengthsOf(const SparseMatrix &matrix);

} // namespace f90cuda::spmv
