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

template <int Count, Index... Factors> constexpr Index productOfFirst = 1;
template <int Count, Index First, Index... Rest>
  requires(Count > 0)
constexpr Index productOfFirst<Count, First, Rest...> = First * productOfFirst<Count - 1, Rest...>;

/// Subscripted with the user's own indices. `origin` is where element (0, 0, ...) would be. `Step` is the
/// first stride, or `anyStep`. `Offset` must hold the distance from `origin` to any element. `Extents` are
/// the first few of a packed array, if they are constants: the compilers can then tell its elements apart.
template <class T, int Rank, int Step = 1, class Offset = Index, Index... Extents> struct Array {
  T *origin;
  Index stride[Rank];

  template <int Dimension> F90CUDA_INLINE Offset strideAlong() const {
    if constexpr (Dimension > sizeof...(Extents))
      return static_cast<Offset>(stride[Dimension]);
    else
      return static_cast<Offset>(Step == anyStep ? stride[0] : Step) *
             static_cast<Offset>(productOfFirst<Dimension, Extents...>);
  }
  template <int Dimension, class... Rest>
  F90CUDA_INLINE Offset offsetOf(Offset before, Index next, Rest... rest) const {
    const Offset offset = before + static_cast<Offset>(next) * strideAlong<Dimension>();
    if constexpr (sizeof...(Rest) == 0)
      return offset;
    else
      return offsetOf<Dimension + 1>(offset, rest...);
  }
  template <class... Subscripts> F90CUDA_INLINE T *address(Subscripts... subscripts) const {
    static_assert(sizeof...(Subscripts) == Rank);
    return origin + offsetOf<0>(0, subscripts...);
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
template <class T, int Rank, int Step = 1, class Offset = Index, Index... Extents>
struct Input : Array<T, Rank, Step, Offset, Extents...> {
  template <class... Subscripts> F90CUDA_INLINE T operator()(Subscripts... subscripts) const {
    return loadConstant(this->address(subscripts...));
  }
};

template <class T, int Rank, int Step, Index... Extents>
Array<T, Rank, Step, int, Extents...>
withNarrowOffsets(const Array<T, Rank, Step, Index, Extents...> &array) {
  Array<T, Rank, Step, int, Extents...> narrow{array.origin};
  __builtin_memcpy(narrow.stride, array.stride, sizeof array.stride);
  return narrow;
}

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
