// Chooses how to multiply, by the shape of the product.
#include "f90cuda/rows.h"
#include "launch_blocks.h"
#include "matmul_kernels.h"
#include "typed_kernel.h"

#include <algorithm>

namespace f90cuda {

extern Module matmulModule;

namespace {

/// Up to this many columns, reading `a` again for each is cheaper than filling tiles.
constexpr Index thin = 3;

template <class T> void multiplyAsRows(Execution &execution, const Product<T> &product) {
  static RowsKernels kernels{&matmulModule, typedName<T>("Product")};
  runRows(execution, kernels, product, product.c.rows * product.c.columns,
          UniformRows{product.a.columns, isColumnMajor(product.a) ? Adjacent::Rows : Adjacent::Entries});
}

template <class T> MatrixView<T> columnOf(const MatrixView<T> &matrix, Index column) {
  return {matrix.data + column * matrix.columnStride, matrix.rows, 1, matrix.rowStride, 0};
}

template <class T> void multiplyOnGpu(Execution &execution, const Product<T> &product) {
  // cuBLAS takes a good part of a second to load.
  constexpr double leastForCublas = 1024.0 * 1024 * 1024;
  constexpr Index fewTiles = 16;
  const Index rows = product.c.rows, columns = product.c.columns, depth = product.a.columns;
  if (static_cast<double>(rows * columns) * static_cast<double>(depth) >= leastForCublas &&
      multiplyWithCublas(product))
    return;
  const Index tiles = partsNeeded(rows, matmulTile) * partsNeeded(columns, matmulTile);
  if (tiles <= fewTiles) return multiplyAsRows(execution, product);
  static Kernel kernel{&matmulModule, typedName<T>("multiplyTile")};
  launchBlocks(execution, kernel, tiles, 0, product);
}

} // namespace

bool matmulAvailable(Execution &execution) { return execution.canRun(matmulModule); }

template <class T> void matmul(Execution &execution, MatrixView<T> c, MatrixView<T> a, MatrixView<T> b) {
  if (c.rows <= 0 || c.columns <= 0) return;
  a.columns = b.rows = std::max<Index>(a.columns, 0);
  Product<T> product{c, a, b};
  if (std::min(c.rows, c.columns) <= thin) {
    if (c.columns > c.rows) product = product.transposed();
    for (Index column = 0; column < product.c.columns; ++column)
      multiplyAsRows<T>(execution, {columnOf(product.c, column), product.a, columnOf(product.b, column)});
    return;
  }
  if (!isColumnMajor(c)) product = product.transposed();
  if (execution.place() == Place::Sim) execution.countSimulatedLaunch();
  if (execution.place() == Place::Gpu)
    multiplyOnGpu(execution, product);
  else
    multiplyOnThreads(execution, product);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define F90CUDA_INSTANTIATE(T, name)                                                                         \
  template void matmul(Execution &, MatrixView<T>, MatrixView<T>, MatrixView<T>);
F90CUDA_MATMUL_TYPES(F90CUDA_INSTANTIATE)

} // namespace f90cuda
