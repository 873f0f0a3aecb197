// Sparse products with given row lengths.
#pragma once

#include "benchmark.h"
#include "common/standalone.h"
#include "f90cuda/rows.h"

namespace f90cuda {

/// Where each row starts when `entries` are spread evenly, after the first row has taken `head` of them.
inline std::vector<int> evenRows(Index rows, Index entries, Index head = 0) {
  std::vector<int> first(rows + 1);
  for (Index row = 1; row <= rows; ++row) first[row] = static_cast<int>(head + (entries - head) * row / rows);
  return first;
}

/// Each row's entries run to the right from the diagonal.
class SparseCase {
public:
  SparseCase(Standalone &target, const std::vector<int> &first)
      : rows(std::ssize(first) - 1), entries(first.back()), target_(target) {
    std::vector<int> column(entries);
    for (Index row = 0; row < rows; ++row)
      for (Index k = first[row]; k < first[row + 1]; ++k)
        column[k] = static_cast<int>((row + k - first[row]) % entries);
    const std::vector<double> ones(entries, 1);
    body = {{{target.upload(first)}},
            {{target.upload(column)}},
            {{target.upload(ones)}},
            {{target.upload(ones)}},
            {target.upload(std::vector<double>(rows))}};
  }

  RowChoice run(RowSchedule schedule) const {
    static RowsKernels kernels{&benchmarkModule, "SparseProduct"};
    return runRows(target_, kernels, body, rows, key_, schedule);
  }

  Index rows;
  Index entries;
  SparseProduct body{};

private:
  static inline std::uint64_t lastKey = 0;
  Standalone &target_;
  std::uint64_t key_ = ++lastKey;
};

} // namespace f90cuda
