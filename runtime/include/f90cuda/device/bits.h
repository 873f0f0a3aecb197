// Fortran's bit intrinsics. Unlike C++'s operators, they accept shifts by the whole width.
#pragma once

#include "f90cuda/device/numeric.h"

namespace f90cuda::fortran {

/// The bits of `i`, extended with zeros to the narrowest width that the hardware computes in.
template <Integer T> F90CUDA_INLINE auto unsignedBits(T i) {
  if constexpr (sizeof(T) == 8)
    return static_cast<std::uint64_t>(i);
  else
    return static_cast<std::uint32_t>(i) & (~0U >> (32 - bitSize<T>));
}

template <Integer T> F90CUDA_INLINE T iand(T i, T j) { return T(i & j); }
template <Integer T> F90CUDA_INLINE T ior(T i, T j) { return T(i | j); }
template <Integer T> F90CUDA_INLINE T ieor(T i, T j) { return T(i ^ j); }
template <Integer T> F90CUDA_INLINE T bitNot(T i) { return T(~i); }
template <Integer T> F90CUDA_INLINE T merge_bits(T i, T j, T mask) { return T((i & mask) | (j & ~mask)); }

/// What the host's instructions take of a count that is out of range.
template <Integer T> F90CUDA_INLINE int wrappedCount(int count) { return count & (sizeof(T) == 8 ? 63 : 31); }
template <Integer T> F90CUDA_INLINE T bitAt(int position) {
  return T(unsignedBits(T(1)) << wrappedCount<T>(position));
}

template <Integer T> F90CUDA_INLINE T shiftl(T i, int shift) {
  return shift < bitSize<T> ? T(unsignedBits(i) << wrappedCount<T>(shift)) : T(0);
}
template <Integer T> F90CUDA_INLINE T shiftr(T i, int shift) {
  return shift < bitSize<T> ? T(unsignedBits(i) >> wrappedCount<T>(shift)) : T(0);
}
template <Integer T> F90CUDA_INLINE T shifta(T i, int shift) {
  return T(i >> (shift < bitSize<T> ? wrappedCount<T>(shift) : bitSize<T> - 1));
}
template <Integer T> F90CUDA_INLINE T ishft(T i, int shift) {
  return shift >= 0 ? shiftl(i, shift) : shiftr(i, -shift);
}
template <Integer T> F90CUDA_INLINE T dshiftl(T i, T j, int shift) {
  return ior(shiftl(i, shift), shiftr(j, bitSize<T> - shift));
}
template <Integer T> F90CUDA_INLINE T dshiftr(T i, T j, int shift) {
  return dshiftl(i, j, bitSize<T> - shift);
}

template <Integer R> F90CUDA_INLINE R maskr(int count) { return bitNot(shiftl(R(-1), count)); }
template <Integer R> F90CUDA_INLINE R maskl(int count) { return bitNot(shiftr(R(-1), count)); }

template <Integer T> F90CUDA_INLINE T ishftc(T i, int shift, int size = bitSize<T>) {
  const int left = shift < 0 ? shift + size : shift;
  const T mask = maskr<T>(size);
  return merge_bits(ior(shiftl(i, left), shiftr(iand(i, mask), size - left)), i, mask);
}

template <Integer T> F90CUDA_INLINE T ibits(T i, int position, int length) {
  return iand(shiftr(i, position), maskr<T>(length));
}
template <Integer T> F90CUDA_INLINE T ibset(T i, int position) { return ior(i, bitAt<T>(position)); }
template <Integer T> F90CUDA_INLINE T ibclr(T i, int position) { return iand(i, bitNot(bitAt<T>(position))); }
template <Integer T> F90CUDA_INLINE bool btest(T i, int position) { return (i & bitAt<T>(position)) != 0; }

template <Integer T> F90CUDA_INLINE int popcnt(T i) {
#ifdef __CUDA_ARCH__
  return __popcll(unsignedBits(i));
#else
  return __builtin_popcountll(unsignedBits(i));
#endif
}
template <Integer T> F90CUDA_INLINE int poppar(T i) { return popcnt(i) & 1; }

template <Integer T> F90CUDA_INLINE int leadz(T i) {
#ifdef __CUDA_ARCH__
  return __clzll(unsignedBits(i)) - (64 - bitSize<T>);
#else
  return i == 0 ? bitSize<T> : __builtin_clzll(unsignedBits(i)) - (64 - bitSize<T>);
#endif
}
template <Integer T> F90CUDA_INLINE int trailz(T i) {
#ifdef __CUDA_ARCH__
  return i == 0 ? bitSize<T> : __ffsll(unsignedBits(i)) - 1;
#else
  return i == 0 ? bitSize<T> : __builtin_ctzll(unsignedBits(i));
#endif
}

template <Integer T, Integer U> F90CUDA_INLINE bool bge(T i, U j) {
  return unsignedBits(i) >= unsignedBits(j);
}
template <Integer T, Integer U> F90CUDA_INLINE bool bgt(T i, U j) { return !bge(j, i); }
template <Integer T, Integer U> F90CUDA_INLINE bool ble(T i, U j) { return bge(j, i); }
template <Integer T, Integer U> F90CUDA_INLINE bool blt(T i, U j) { return !bge(i, j); }

} // namespace f90cuda::fortran
