// The arrays of a single loop, whose neighbouring elements move in one wide access.
#pragma once

#include "f90cuda/device/array.h"

namespace f90cuda {

/// The elements of neighbouring iterations, moved by one instruction.
template <class T, int Lanes> struct alignas(Lanes == 1 ? alignof(T) : sizeof(T) * Lanes) Pack {
  T values[Lanes];
  F90CUDA_INLINE T &operator[](int lane) { return values[lane]; }
};

/// The elements of an array that a single loop visits, one for each iteration.
template <class T> struct Stream {
  T *first;
  Index step;

  Stream() = default;
  Stream(T *first, T *second) : first(first), step(second - first) {}

  Index lead() const { return leadOf(first); }
  bool alignedAt(Index iteration, int lanes) const {
    return step == 1 && reinterpret_cast<std::uintptr_t>(first + iteration) % (sizeof(T) * lanes) == 0;
  }
  template <int Lanes> F90CUDA_INLINE Pack<T, Lanes> &at(Index iteration) const {
    return *reinterpret_cast<Pack<T, Lanes> *>(first + (Lanes == 1 ? iteration * step : iteration));
  }
};

} // namespace f90cuda
