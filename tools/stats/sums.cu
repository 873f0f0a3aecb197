#include "sums.h"

namespace f90cuda::stats {

F90CUDA_MAP_KERNEL(SumsBody)

} // namespace f90cuda::stats
