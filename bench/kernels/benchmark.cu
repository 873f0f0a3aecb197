#include "benchmark.h"
#include "f90cuda/rows.h"
#include "f90cuda/scatter.h"

namespace f90cuda {

F90CUDA_ROWS_KERNELS(SparseProduct)
F90CUDA_HISTOGRAM_KERNEL(CountIntoBins)
F90CUDA_DRAWING_KERNEL(ThrowDarts)

} // namespace f90cuda
