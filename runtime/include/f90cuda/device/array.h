// Fortran arrays as kernels see them.
#pragma once

#include "f90cuda/device/cache_hints.h"

namespace f90cuda {

constexpr std::size_t deviceLineBytes = 128;
constexpr int anyStep = 0;

/// The elements that come before one in its cache line. Warps that start on a line need fewer lines.
template <class T> Index leadOf(const T *element) {
  return static_cast<Index>(reinterpret_cast<std::uintptr_t>(element) % deviceLineBytes / sizeof(T));
}

/// Subscripted with the user's own indices. `origin` is where element (0, 0, ...) would be. `Step` is the
/// first stride, or `anyStep`. `Offset` must hold the distance from `origin` to any element.
template <class T, int Rank, int Step = 1, class Offset = Index> struct Array {
  T *origin;
  Index stride[Rank];

  template <class... Rest> F90CUDA_INLINE T *address(Index first, Rest... rest) const {
    static_assert(sizeof...(Rest) + 1 == Rank);
    Offset offset = static_cast<Offset>(first) * static_cast<Offset>(Step == anyStep ? stride[0] : Step);
    [[maybe_unused]] int dimension = 1;
    ((offset += static_cast<Offset>(rest) * static_cast<Offset>(stride[dimension++])), ...);
    return origin + offset;
  }
  template <class... Subscripts> F90CUDA_INLINE T &operator()(Subscripts... subscripts) const {
    return *address(subscripts...);
  }
  /// The elements that come before this one in its cache line, if that is so in every row.
  template <class... Subscripts> Index rowLead(Subscripts... subscripts) const {
    if (stride[0] != 1 || stride[1] * sizeof(T) % deviceLineBytes != 0) return 0;
    return leadOf(address(subscripts...));
  }
};

/// An array that the kernel only reads.
template <class T, int Rank, int Step = 1, class Offset = Index> struct Input : Array<T, Rank, Step, Offset> {
  template <class... Subscripts> F90CUDA_INLINE T operator()(Subscripts... subscripts) const {
    return loadConstant(this->address(subscripts...));
  }
};

namespace fortran {

/// Whether a step in the next dimension is as long as `extent` steps in this one.
template <class Any> F90CUDA_INLINE bool isPacked(const Any &array, Index dimension, Index extent) {
  return array.stride[dimension + 1] == extent * array.stride[dimension];
}

} // namespace fortran

struct Dimension {
  Index lower;
  Index extent;
};

/// A small array of one thread's own, in registers or local memory.
template <class T, Dimension... Dimensions> struct LocalArray {
  T values[(Dimensions.extent * ...)];

  template <class... Subscripts> F90CUDA_INLINE T &operator()(Subscripts... subscripts) {
    Index offset = 0;
    Index stride = 1;
    ((offset += (subscripts - Dimensions.lower) * stride, stride *= Dimensions.extent), ...);
    return values[offset];
  }
  template <class... Subscripts> F90CUDA_INLINE T operator()(Subscripts... subscripts) const {
    return const_cast<LocalArray &>(*this)(subscripts...);
  }
};

} // namespace f90cuda
