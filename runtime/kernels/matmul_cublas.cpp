// Matrix products by cuBLAS.
#include "cuda_library.h"
#include "matmul_kernels.h"

#include <climits>
#include <optional>

namespace f90cuda {
namespace {

struct CublasMatrix {
  bool transposed;
  int leading;
};

template <class T> std::optional<CublasMatrix> asCublasMatrix(const MatrixView<T> &matrix) {
  // cuBLAS moves a complex number as one word, which Fortran does not align.
  if (reinterpret_cast<std::uintptr_t>(matrix.data) % sizeof(T) != 0) return {};
  const bool transposed = !isColumnMajor(matrix);
  const MatrixView<T> stored = transposed ? matrix.transposed() : matrix;
  const Index leading = stored.columns == 1 ? stored.rows : stored.columnStride;
  if (stored.rowStride != 1 || leading < stored.rows || leading > INT_MAX || stored.columns > INT_MAX)
    return {};
  return CublasMatrix{transposed, static_cast<int>(leading)};
}

template <class T> const char *gemmName() {
  if constexpr (fortran::Real<T>) return sizeof(T) == 4 ? "cublasSgemm_v2" : "cublasDgemm_v2";
  return sizeof(T) == 8 ? "cublasCgemm_v2" : "cublasZgemm_v2";
}

} // namespace

template <class T> bool multiplyWithCublas(const Product<T> &product) {
  const auto a = asCublasMatrix(product.a), b = asCublasMatrix(product.b), c = asCublasMatrix(product.c);
  if (fortran::Integer<T> || !a || !b || !c || c->transposed) return false;
  alignas(16) const T one = fortran::convert<T>(1), zero{};
  return cublas.call(gemmName<T>(), cublas.handle(), int{a->transposed}, int{b->transposed},
                     static_cast<int>(product.c.rows), static_cast<int>(product.c.columns),
                     static_cast<int>(product.a.columns), &one, product.a.data, a->leading, product.b.data,
                     b->leading, &zero, product.c.data, c->leading) == 0;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define F90CUDA_INSTANTIATE(T, name) template bool multiplyWithCublas(const Product<T> &);
F90CUDA_MATMUL_TYPES(F90CUDA_INSTANTIATE)

} // namespace f90cuda
