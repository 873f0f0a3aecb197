#include "f90cuda/rows.h"
#include "product_body.h"

namespace f90cuda::spmv {

F90CUDA_ROWS_KERNELS(RealProduct)
F90CUDA_ROWS_KERNELS(ComplexProduct)

} // namespace f90cuda::spmv
