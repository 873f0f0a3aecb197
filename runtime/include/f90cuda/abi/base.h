// What all of the runtime's headers need. Generated code includes them, so they keep clear of the C++
// library.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define F90CUDA_INLINE __host__ __device__ __forceinline__
#define F90CUDA_DEVICE __device__ __forceinline__
#else
#define F90CUDA_INLINE inline
#endif

namespace f90cuda {

using Index = std::int64_t;

} // namespace f90cuda
