#include "f90cuda/device/parts.h"
#include "rows_cut.h"

F90CUDA_KERNEL cutRows(const f90cuda::RowCutter cutter) {
  const f90cuda::Index number = blockIdx.x * f90cuda::threadsPerBlock + threadIdx.x;
  if (number <= cutter.shares) cutter.place(number);
}
