#include "bodies.h"
#include "f90cuda/rows.h"

namespace f90cuda {

F90CUDA_ROWS_KERNELS(WeighRows)
F90CUDA_DRAWING_KERNEL(DrawThree)
F90CUDA_HISTOGRAM_KERNEL(AddInt32)
F90CUDA_HISTOGRAM_KERNEL(AddInt64)
F90CUDA_HISTOGRAM_KERNEL(AddFloat)
F90CUDA_HISTOGRAM_KERNEL(AddDouble)
F90CUDA_MAP_KERNEL(ApplyIntrinsics)
F90CUDA_MAP_KERNEL(CompareDivisions)

} // namespace f90cuda
