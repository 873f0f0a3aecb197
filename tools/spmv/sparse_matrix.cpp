#include "sparse_matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace f90cuda::spmv {

SparseMatrix compress(Index rows, Index columns, bool isComplex, std::vector<Entry> entries) {
  const auto position = [](const Entry &entry) { return std::pair(entry.row, entry.column); };
  std::ranges::sort(entries, {}, position);
  SparseMatrix matrix{rows, columns, isComplex, std::vector<Index>(rows + 1)};
  matrix.column.reserve(entries.size());
  matrix.value.reserve(entries.size());
  const Entry *previous = nullptr;
  for (const Entry &entry : entries) {
    if (previous != nullptr && position(*previous) == position(entry)) {
      matrix.value.back() += entry.value;
      continue;
    }
    previous = &entry;
    ++matrix.first[entry.row + 1];
    matrix.column.push_back(entry.column);
    matrix.value.push_back(entry.value);
  }
  std::partial_sum(matrix.first.begin(), matrix.first.end(), matrix.first.begin());
  return matrix;
}

Vector flatten(const SparseMatrix &matrix) {
  Vector vector{std::vector<Value>(matrix.rows * matrix.columns), matrix.isComplex};
  for (Index row = 0; row < matrix.rows; ++row)
    for (Index k = matrix.first[row]; k < matrix.first[row + 1]; ++k)
      vector.values[row + matrix.column[k]] = matrix.value[k];
  return vector;
}

RowLengths rowLengthsOf(const SparseMatrix &matrix) {
  if (matrix.rows == 0) return {};
  const auto rows = static_cast<double>(matrix.rows);
  const double mean = static_cast<double>(matrix.first.back()) / rows;
  std::vector<Index> lengths(matrix.rows);
  double squares = 0;
  for (Index row = 0; row < matrix.rows; ++row) {
    lengths[row] = matrix.first[row + 1] - matrix.first[row];
    squares += std::pow(static_cast<double>(lengths[row]) - mean, 2);
  }
  const auto middle = lengths.begin() + matrix.rows / 2;
  std::ranges::nth_element(lengths, middle);
  const auto [shortest, longest] = std::ranges::minmax(lengths);
  return {shortest, *middle, longest, std::ranges::count(lengths, 0), mean, std::sqrt(squares / rows)};
}

} // namespace f90cuda::spmv
