// The Matrix Market exchange format.
#pragma once

#include "sparse_matrix.h"

#include <string>

namespace f90cuda::spmv {

/// Fills in the other half of a matrix with symmetry. Bad input throws std::runtime_error, with the line.
SparseMatrix readMatrixMarket(const std::string &path);

/// An array of one column, with the fewest digits that give each number back exactly.
std::string toMatrixMarket(const Vector &vector);

} // namespace f90cuda::spmv
