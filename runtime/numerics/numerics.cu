#include "f90cuda/device/parts.h"
#include "line_steps.h"

namespace f90cuda::runtime::numerics {

template <class T> F90CUDA_DEVICE void runLineStep(const LineStep &step) {
  const unsigned item = blockIdx.x * threadsPerBlock + threadIdx.x;
  if (item < step.items()) runItem<T>(step, item);
}

F90CUDA_KERNEL lineStep_r4(const __grid_constant__ LineStep step) { runLineStep<float>(step); }
F90CUDA_KERNEL lineStep_r8(const __grid_constant__ LineStep step) { runLineStep<double>(step); }

} // namespace f90cuda::runtime::numerics
