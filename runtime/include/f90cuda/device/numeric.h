// The little of <type_traits> and <limits> that the intrinsics need, and access to the maths library.
#pragma once

#include "f90cuda/abi/base.h"

// nvcc declares the maths functions without being asked; the host compiler has them as builtins.
#ifdef __CUDACC__
#define F90CUDA_LIBM(name) ::name
#else
#define F90CUDA_LIBM(name) __builtin_##name
#endif

namespace f90cuda::fortran {

template <class T>
concept Real = __is_same(T, float) || __is_same(T, double);
template <class T>
concept Integer = __is_same(T, signed char) || __is_same(T, short) || __is_same(T, int) ||
                  __is_same(T, long) || __is_same(T, long long);
template <class T>
concept Ordered = Real<T> || Integer<T>;

template <class T> inline constexpr int bitSize = 8 * sizeof(T);

/// The numbers of the real model, and the values outside it.
template <Real T> struct Model {
  static constexpr bool single = sizeof(T) == 4;
  static constexpr int digits = single ? __FLT_MANT_DIG__ : __DBL_MANT_DIG__;
  static constexpr int minExponent = single ? __FLT_MIN_EXP__ : __DBL_MIN_EXP__;
  static constexpr T tiny = single ? __FLT_MIN__ : __DBL_MIN__;
  static constexpr T huge = single ? __FLT_MAX__ : __DBL_MAX__;
  static constexpr T epsilon = single ? __FLT_EPSILON__ : __DBL_EPSILON__;
  static constexpr T infinity = __builtin_huge_val();
  static constexpr T nan = __builtin_nan("");
};

template <class R, class T> F90CUDA_INLINE R transfer(T source) {
  static_assert(sizeof(R) == sizeof(T));
  R result;
  __builtin_memcpy(&result, &source, sizeof result);
  return result;
}

} // namespace f90cuda::fortran
