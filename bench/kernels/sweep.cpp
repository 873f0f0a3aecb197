// Spreads a fixed number of entries over ever more rows, and prints the microseconds that each schedule and
// cuSPARSE take for a product, as the table that plot_sweep.py reads.
#include "sparse_case.h"

#include <cstdio>
#include <cstdlib>
#include <cusparse.h>
#include <string>

namespace f90cuda {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
}

/// Its analysis is not timed, and neither is ours.
double timeCusparse(Standalone &target, const SparseCase &product) {
  const SparseProduct &body = product.body;
  const double alpha = 1, beta = 0.5;
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t a = nullptr;
  cusparseDnVecDescr_t x = nullptr, y = nullptr;
  check(cusparseCreate(&handle));
  check(cusparseCreateCsr(&a, product.rows, product.entries, product.entries, body.first.origin,
                          body.column.origin, body.value.origin, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  check(cusparseCreateDnVec(&x, product.entries, body.x.origin, CUDA_R_64F));
  check(cusparseCreateDnVec(&y, product.rows, body.y.origin, CUDA_R_64F));
  const auto call = [&](auto function, auto last) {
    check(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, a, x, &beta, y, CUDA_R_64F,
                   CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  void *buffer = target.allocate<char>(bytes);
  call(cusparseSpMV_preprocess, buffer);
  const double seconds = target.secondsFor([&] { call(cusparseSpMV, buffer); });
  check(cusparseDestroyDnVec(y));
  check(cusparseDestroyDnVec(x));
  check(cusparseDestroySpMat(a));
  check(cusparseDestroy(handle));
  return seconds;
}

void sweep() {
  constexpr Index entries = Index{1} << 22;
  std::puts("rows\tthread\twarp\tentry\tauto\tcusparse\tchoice");
  for (Index rows = 1; rows <= entries; rows *= 4) {
    Standalone target(benchmarkModule);
    const SparseCase product(target, evenRows(rows, entries));
    std::printf("%ld", rows);
    for (const auto schedule :
         {RowSchedule::Thread, RowSchedule::Warp, RowSchedule::Entry, RowSchedule::Auto})
      std::printf("\t%.1f", 1e6 * target.secondsFor([&] { product.run(schedule); }));
    std::printf("\t%.1f\t%s\n", 1e6 * timeCusparse(target, product),
                nameOf(product.run(RowSchedule::Auto).schedule));
  }
}

} // namespace
} // namespace f90cuda

int main() try {
  setenv("F90CUDA_TARGET", "gpu", 1);
  f90cuda::sweep();
} catch (const std::exception &error) {
  std::fprintf(stderr, "sweep: %s\n", error.what());
  return 1;
}
