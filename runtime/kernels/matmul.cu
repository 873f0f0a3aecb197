// Matrix products for when cuBLAS cannot be used, or is not worth loading.
#include "f90cuda/device/rows_gpu.h"
#include "matmul_kernels.h"

namespace f90cuda {
namespace {

constexpr int depth = 16;
constexpr int threadsAcross = 16;
constexpr int perThread = matmulTile / threadsAcross;
constexpr int loadsPerThread = matmulTile * depth / threadsPerBlock;

/// A thread's part of `matmulTile` rows and `depth` columns, on its way to shared memory.
template <class T> struct Slice {
  using Staged = T[depth][matmulTile + 1];

  MatrixView<T> matrix;
  Index firstRow;
  T values[loadsPerThread];

  /// Neighbouring threads load neighbours in memory.
  F90CUDA_DEVICE void locate(int load, int &row, int &column) const {
    const int item = load * threadsPerBlock + threadIdx.x;
    const bool down = isColumnMajor(matrix);
    row = down ? item % matmulTile : item / depth;
    column = down ? item / matmulTile : item % depth;
  }

  F90CUDA_DEVICE void load(Index firstColumn) {
#pragma unroll
    for (int load = 0, row, column; load < loadsPerThread; ++load) {
      locate(load, row, column);
      const bool inside = firstRow + row < matrix.rows && firstColumn + column < matrix.columns;
      values[load] = inside ? matrix(firstRow + row, firstColumn + column) : T{};
    }
  }

  F90CUDA_DEVICE void store(Staged &staged) const {
#pragma unroll
    for (int load = 0, row, column; load < loadsPerThread; ++load) {
      locate(load, row, column);
      staged[column][row] = values[load];
    }
  }
};

template <class T> F90CUDA_DEVICE void multiplyTile(const Product<T> &product) {
  __shared__ typename Slice<T>::Staged left, right;
  const Index tilesDown = partsNeeded(product.c.rows, matmulTile);
  Slice<T> a{product.a, blockIdx.x % tilesDown * matmulTile};
  Slice<T> b{product.b.transposed(), blockIdx.x / tilesDown * matmulTile};
  const int x = threadIdx.x % threadsAcross, y = threadIdx.x / threadsAcross;
  T sums[perThread][perThread] = {};
#pragma unroll 1
  for (Index first = 0; first < product.a.columns + depth; first += depth) {
    // The next slices are on their way while the last ones are multiplied.
    a.load(first);
    b.load(first);
    if (first > 0)
#pragma unroll 4
      for (int k = 0; k < depth; ++k)
#pragma unroll
        for (int j = 0; j < perThread; ++j)
#pragma unroll
          for (int i = 0; i < perThread; ++i)
            sums[j][i] += left[k][x + i * threadsAcross] * right[k][y + j * threadsAcross];
    __syncthreads();
    a.store(left);
    b.store(right);
    __syncthreads();
  }
#pragma unroll
  for (int j = 0; j < perThread; ++j)
#pragma unroll
    for (int i = 0; i < perThread; ++i) {
      const Index row = a.firstRow + x + i * threadsAcross, column = b.firstRow + y + j * threadsAcross;
      if (row < product.c.rows && column < product.c.columns) product.c(row, column) = sums[j][i];
    }
}

} // namespace

#define F90CUDA_MATMUL_KERNELS(T, name)                                                                      \
  using Product_##name = Product<T>;                                                                         \
  F90CUDA_UNIFORM_ROWS_KERNELS(Product_##name)                                                               \
  F90CUDA_KERNEL multiplyTile_##name(const Product<T> product) { multiplyTile(product); }

F90CUDA_MATMUL_TYPES(F90CUDA_MATMUL_KERNELS)

} // namespace f90cuda
