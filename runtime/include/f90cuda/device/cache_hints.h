// Loads and stores that tell a GPU's caches how the element will be used.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda {

/// Reads memory that the kernel does not write, which lets nvcc move the load ahead of stores.
template <class T> F90CUDA_INLINE T loadConstant(const T *address) {
#ifdef __CUDA_ARCH__
  if constexpr (!__is_class(T))
    return __ldg(address);
  else
#endif
    return *address;
}

/// Starts to bring an element into the GPU's shared cache. It need not exist.
F90CUDA_INLINE void prefetch([[maybe_unused]] const void *address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
#endif
}

/// These two tell the GPU's cache to drop the element first, and so to keep the work arrays.
template <class T> F90CUDA_INLINE T loadOnce(const T *address) {
#ifdef __CUDA_ARCH__
  if constexpr (!__is_class(T))
    return __ldcs(address);
  else
#endif
    return *address;
}

template <class T, class Value> F90CUDA_INLINE void storeOnce(T *address, Value value) {
#ifdef __CUDA_ARCH__
  if constexpr (!__is_class(T))
    __stcs(address, static_cast<T>(value));
  else
#endif
    *address = value;
}

} // namespace f90cuda
