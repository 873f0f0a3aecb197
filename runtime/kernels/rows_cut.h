// Cutting rows into shares of equal work: the same code for the GPU and for sim.
#pragma once

#include "f90cuda/device/rows_plan.h"

namespace f90cuda {

struct RowCutter {
  const Index *workBefore; ///< For each row, and for the end.
  Index rows;
  Index work; ///< In a share.
  Index shares;
  RowBoundary *boundaries;
  CutRow *cut;
  int *cutCount;

  /// Finds where share `number` starts, and lists the row if this is its first cut.
  F90CUDA_INLINE void place(Index number) const {
    const Index position = number * work;
    Index row = number < shares ? 0 : rows;
    for (Index end = rows; end - row > 1;) {
      const Index middle = row + (end - row) / 2;
      (workBefore[middle] <= position ? row : end) = middle;
    }
    const Index length = row < rows ? workBefore[row + 1] - workBefore[row] - rowOverhead : 0;
    const Index entry = length > work ? position - workBefore[row] : 0;
    if (entry == 0 || entry >= length) {
      boundaries[number] = {entry == 0 ? row : row + 1, 0};
      return;
    }
    boundaries[number] = {row, entry};
    if (entry > work) return;
#ifdef __CUDA_ARCH__
    const int slot = ::atomicAdd(cutCount, 1);
#else
    const int slot = (*cutCount)++;
#endif
    cut[slot] = {row, static_cast<int>(number - 1), static_cast<int>((workBefore[row] + length - 1) / work)};
  }
};

} // namespace f90cuda
