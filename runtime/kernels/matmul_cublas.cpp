// Matrix products by cuBLAS, which is loaded on first use so that programs start without it. It shares the
// runtime's context and default stream.
#include "matmul_kernels.h"

#include <climits>
#include <dlfcn.h>
#include <optional>

namespace f90cuda {
namespace {

template <class T>
using Gemm = int(void *handle, int transposeA, int transposeB, int rows, int columns, int depth,
                 const T *alpha, const T *a, int leadingA, const T *b, int leadingB, const T *beta, T *c,
                 int leadingC);

class Cublas {
public:
  Cublas() {
    for (const char *name : {"libcublas.so.13", "libcublas.so.12", F90CUDA_CUBLAS})
      if (library_ == nullptr && *name != 0) library_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    auto *create = find<int(void **)>("cublasCreate_v2");
    if (create == nullptr || create(&handle_) != 0) library_ = nullptr;
  }

  /// Null if cuBLAS is not usable.
  template <class Function> Function *find(const char *name) const {
    return library_ != nullptr ? reinterpret_cast<Function *>(dlsym(library_, name)) : nullptr;
  }
  void *handle() const { return handle_; }

private:
  void *library_ = nullptr;
  void *handle_ = nullptr;
};

const Cublas &cublas() {
  static const Cublas loaded;
  return loaded;
}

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
  static auto *const gemm = cublas().find<Gemm<T>>(gemmName<T>());
  alignas(16) const T one = fortran::convert<T>(1), zero{};
  return gemm != nullptr && gemm(cublas().handle(), a->transposed, b->transposed, product.c.rows,
                                 product.c.columns, product.a.columns, &one, product.a.data, a->leading,
                                 product.b.data, b->leading, &zero, product.c.data, c->leading) == 0;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define F90CUDA_INSTANTIATE(T, name) template bool multiplyWithCublas(const Product<T> &);
F90CUDA_MATMUL_TYPES(F90CUDA_INSTANTIATE)

} // namespace f90cuda
