#include "f90cuda/device/reduce.h"
#include "magnitudes_kernels.h"

namespace f90cuda {
namespace {

template <class Real>
F90CUDA_DEVICE void findLargest(const MagnitudeSearch<Real> &search, const Workspace &space, int slot) {
  LargestBits largest;
  for (Index piece = blockIdx.x * warpsPerBlock + threadIdx.x / 32; piece < search.pieces;
       piece += gridDim.x * warpsPerBlock)
    largest.merge(search.template inPiece<32>(piece, threadIdx.x % 32));
  mergeGrid(largest, static_cast<LargestBits *>(space.partials), space.arrivals,
            static_cast<LargestBits *>(space.result) + slot);
}

} // namespace

#define F90CUDA_MAGNITUDE_KERNEL(Real, name)                                                                 \
  F90CUDA_KERNEL findLargest_##name(const __grid_constant__ MagnitudeSearch<Real> search,                    \
                                    const Workspace space, int slot) {                                       \
    findLargest(search, space, slot);                                                                        \
  }

F90CUDA_MAGNITUDE_KERNEL(float, r4)
F90CUDA_MAGNITUDE_KERNEL(double, r8)

} // namespace f90cuda
