// Chooses how to multiply, by the shape of the product.
#include "f90cuda/rows.h"
#include "launch_blocks.h"
#include "magnitudes.h"
#include "matmul_kernels.h"
#include "typed_kernel.h"

#include <algorithm>

namespace f90cuda {

extern Module matmulModule;

namespace {

template <class T> constexpr bool isFloating = fortran::Real<T> || fortran::ComplexNumber<T>;

template <class T> void multiplyAsRows(Execution &execution, const Product<T> &product) {
  static RowsKernels kernels{&matmulModule, typedName<T>("Product")};
  runRows(execution, kernels, product, product.c.rows * product.c.columns,
          UniformRows{product.a.columns, isColumnMajor(product.a) ? Adjacent::Rows : Adjacent::Entries});
}

template <class T> MatrixView<T> columnOf(const MatrixView<T> &matrix, Index column) {
  return {matrix.data + column * matrix.columnStride, matrix.rows, 1, matrix.rowStride, 0};
}

/// A search would double its loads, so it watches for overflow as it goes.
template <class T> bool multiplyThin(Execution &execution, Product<T> product) {
  int couldOverflow = 0;
  int *&flag = product.couldOverflow;
  if constexpr (isFloating<T>) {
    flag = static_cast<int *>(execution.scratch(sizeof couldOverflow));
    if (!flag) return false;
    execution.zero(flag, sizeof couldOverflow);
  }
  const bool isDone = execution.place() == Place::Cpu && multiplyThinOnThreads(execution, product);
  for (Index column = 0; !isDone && column < product.c.columns; ++column)
    multiplyAsRows<T>(execution, {columnOf(product.c, column), product.a, columnOf(product.b, column), flag});
  if (flag) execution.read(&couldOverflow, flag, sizeof couldOverflow);
  return couldOverflow == 0;
}

template <class T> Elements elementsOf(const MatrixView<T> &matrix) {
  return {matrix.data,
          fortran::ComplexNumber<T> ? 2 : 1,
          {{matrix.rows, matrix.rowStride}, {matrix.columns, matrix.columnStride}}};
}

template <class T> bool staysInRange(Execution &execution, const Product<T> &product) {
  using Real = typename Product<T>::Size;
  const auto [ofA, ofB] = exponentsAbove<Real>(execution, elementsOf(product.a), elementsOf(product.b));
  return exponentAbove(product.a.columns) + ofA + ofB < negligibleExponent<Real>;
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

template <class T> bool matmul(Execution &execution, MatrixView<T> c, MatrixView<T> a, MatrixView<T> b) {
  if (c.rows <= 0 || c.columns <= 0) return true;
  a.columns = b.rows = std::max<Index>(a.columns, 0);
  Product<T> product{c, a, b};
  if (std::min(c.rows, c.columns) <= thinColumns)
    return multiplyThin(execution, c.columns > c.rows ? product.transposed() : product);
  if (isFloating<T> && !staysInRange(execution, product)) return false;
  if (!isColumnMajor(c)) product = product.transposed();
  if (execution.place() == Place::Sim) execution.countSimulatedLaunch();
  if (execution.place() == Place::Gpu)
    multiplyOnGpu(execution, product);
  else
    multiplyOnThreads(execution, product);
  return true;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define F90CUDA_INSTANTIATE(T, name)                                                                         \
  template bool matmul(Execution &, MatrixView<T>, MatrixView<T>, MatrixView<T>);
F90CUDA_MATMUL_TYPES(F90CUDA_INSTANTIATE)

} // namespace f90cuda
