#include "cub_sum.h"

#include <cub/device/device_reduce.cuh>
#include <stdexcept>

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

double cubSum(const double *values, int count) {
  static void *scratch = nullptr;
  static double *result = nullptr; // Pinned, as the runtime's is, so that neither side pays for a copy.
  std::size_t scratchBytes = std::size_t{16} << 20;
  if (scratch == nullptr) {
    check(cudaMalloc(&scratch, scratchBytes));
    check(cudaMallocHost(&result, sizeof(double)));
  }
  check(cub::DeviceReduce::Sum(scratch, scratchBytes, values, result, count));
  check(cudaStreamSynchronize(nullptr));
  return *result;
}
