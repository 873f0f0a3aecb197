// Fortran's integer and real intrinsics, with the results that gfortran gives. KIND arguments are dropped;
// where one would decide the result's type, that type is a template argument.
#pragma once

#include "f90cuda/device/bits.h"
#include "f90cuda/device/divide.h"
#include "f90cuda/device/numeric.h"

#ifndef __CUDACC__
// NOLINTBEGIN(bugprone-reserved-identifier): the names are the C library's and libgfortran's.
extern "C" {
double j0(double) noexcept, j1(double) noexcept, jn(int, double) noexcept;
double y0(double) noexcept, y1(double) noexcept, yn(int, double) noexcept;
float j0f(float) noexcept, j1f(float) noexcept, jnf(int, float) noexcept;
float y0f(float) noexcept, y1f(float) noexcept, ynf(int, float) noexcept;
float _gfortran_erfc_scaled_r4(float) noexcept;
double _gfortran_erfc_scaled_r8(double) noexcept;

// glibc has SIMD versions of these, which gfortran uses too.
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)
#define F90CUDA_SIMD __attribute__((simd("notinbranch")))
F90CUDA_SIMD double exp(double) noexcept, log(double) noexcept, pow(double, double) noexcept;
F90CUDA_SIMD double sin(double) noexcept, cos(double) noexcept;
F90CUDA_SIMD float expf(float) noexcept, logf(float) noexcept, powf(float, float) noexcept;
F90CUDA_SIMD float sinf(float) noexcept, cosf(float) noexcept;
#ifdef F90CUDA_LIBMVEC_2_35 // From the driver, which knows the glibc that gfortran links.
#define F90CUDA_SIMD_UNARY(name)                                                                             \
  F90CUDA_SIMD double name(double) noexcept;                                                                 \
  F90CUDA_SIMD float name##f(float) noexcept;
F90CUDA_SIMD_UNARY(tan)
F90CUDA_SIMD_UNARY(asin)
F90CUDA_SIMD_UNARY(acos)
F90CUDA_SIMD_UNARY(atan)
F90CUDA_SIMD_UNARY(sinh)
F90CUDA_SIMD_UNARY(cosh)
F90CUDA_SIMD_UNARY(tanh)
F90CUDA_SIMD_UNARY(asinh)
F90CUDA_SIMD_UNARY(acosh)
F90CUDA_SIMD_UNARY(atanh)
F90CUDA_SIMD_UNARY(log10)
F90CUDA_SIMD_UNARY(erf)
F90CUDA_SIMD_UNARY(erfc)
F90CUDA_SIMD double atan2(double, double) noexcept, hypot(double, double) noexcept;
F90CUDA_SIMD float atan2f(float, float) noexcept, hypotf(float, float) noexcept;
#undef F90CUDA_SIMD_UNARY
#endif
#undef F90CUDA_SIMD
#endif
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

namespace f90cuda::fortran {

#define F90CUDA_UNARY(name, single, twice)                                                                   \
  F90CUDA_INLINE float name(float x) { return single(x); }                                                   \
  F90CUDA_INLINE double name(double x) { return twice(x); }
#define F90CUDA_UNARY_LIBM(name, cName) F90CUDA_UNARY(name, F90CUDA_LIBM(cName##f), F90CUDA_LIBM(cName))
#define F90CUDA_BINARY_LIBM(name, cName)                                                                     \
  F90CUDA_INLINE float name(float x, float y) { return F90CUDA_LIBM(cName##f)(x, y); }                       \
  F90CUDA_INLINE double name(double x, double y) { return F90CUDA_LIBM(cName)(x, y); }

F90CUDA_UNARY_LIBM(abs, fabs)
F90CUDA_UNARY_LIBM(sqrt, sqrt)
F90CUDA_UNARY_LIBM(exp, exp)
F90CUDA_UNARY_LIBM(log, log)
F90CUDA_UNARY_LIBM(log1p, log1p)
F90CUDA_UNARY_LIBM(log10, log10)
F90CUDA_UNARY_LIBM(sin, sin)
F90CUDA_UNARY_LIBM(cos, cos)
F90CUDA_UNARY_LIBM(tan, tan)
F90CUDA_UNARY_LIBM(asin, asin)
F90CUDA_UNARY_LIBM(acos, acos)
F90CUDA_UNARY_LIBM(atan, atan)
F90CUDA_UNARY_LIBM(sinh, sinh)
F90CUDA_UNARY_LIBM(cosh, cosh)
F90CUDA_UNARY_LIBM(tanh, tanh)
F90CUDA_UNARY_LIBM(asinh, asinh)
F90CUDA_UNARY_LIBM(acosh, acosh)
F90CUDA_UNARY_LIBM(atanh, atanh)
F90CUDA_UNARY_LIBM(erf, erf)
F90CUDA_UNARY_LIBM(erfc, erfc)
F90CUDA_UNARY_LIBM(gamma, tgamma)
F90CUDA_UNARY_LIBM(log_gamma, lgamma)
F90CUDA_UNARY_LIBM(aint, trunc)
F90CUDA_UNARY_LIBM(anint, round)
F90CUDA_UNARY(bessel_j0, ::j0f, ::j0)
F90CUDA_UNARY(bessel_j1, ::j1f, ::j1)
F90CUDA_UNARY(bessel_y0, ::y0f, ::y0)
F90CUDA_UNARY(bessel_y1, ::y1f, ::y1)
F90CUDA_BINARY_LIBM(atan2, atan2)
F90CUDA_BINARY_LIBM(hypot, hypot)
F90CUDA_BINARY_LIBM(mod, fmod)
F90CUDA_BINARY_LIBM(sign, copysign)
F90CUDA_BINARY_LIBM(nextAfter, nextafter)
F90CUDA_BINARY_LIBM(power, pow)

#ifdef __CUDACC__
// libgfortran gives HUGE where the result overflows.
F90CUDA_INLINE float erfc_scaled(float x) { return x < -9.382F ? Model<float>::huge : ::erfcxf(x); }
F90CUDA_INLINE double erfc_scaled(double x) { return x < -26.628 ? Model<double>::huge : ::erfcx(x); }
#else
F90CUDA_UNARY(erfc_scaled, _gfortran_erfc_scaled_r4, _gfortran_erfc_scaled_r8)
#endif

#undef F90CUDA_UNARY
#undef F90CUDA_UNARY_LIBM
#undef F90CUDA_BINARY_LIBM

template <Real T> F90CUDA_INLINE T atan(T y, T x) { return atan2(y, x); }
// CUDA's jn gives NaN at zero.
F90CUDA_INLINE float bessel_jn(int n, float x) {
  return x == 0 && n > 0 ? (n % 2 == 0 ? 0 : x) : ::jnf(n, x);
}
F90CUDA_INLINE double bessel_jn(int n, double x) {
  return x == 0 && n > 0 ? (n % 2 == 0 ? 0 : x) : ::jn(n, x);
}
F90CUDA_INLINE float bessel_yn(int n, float x) { return ::ynf(n, x); }
F90CUDA_INLINE double bessel_yn(int n, double x) { return ::yn(n, x); }
F90CUDA_INLINE double dprod(float x, float y) { return double(x) * double(y); }

// Conversions

/// A real that the integer cannot hold gives what the host's instruction gives. A GPU's would saturate.
template <Ordered To, Ordered From> F90CUDA_INLINE To convert(From x) {
  if constexpr (Real<From> && sizeof(To) < 4) {
    return static_cast<To>(convert<std::int32_t>(x));
  } else {
#if defined(__CUDA_ARCH__) && defined(__x86_64__)
    if constexpr (Real<From> && Integer<To>) {
      constexpr To least = To(std::uint64_t{1} << (bitSize<To> - 1));
      if (!(x < -From(least))) return least;
    }
#endif
    return static_cast<To>(x);
  }
}

/// gfortran rounds to 64 bits, and keeps the low ones.
template <Integer R, Real T> F90CUDA_INLINE R nint(T x) {
#ifdef __CUDA_ARCH__
  return R(convert<std::int64_t>(anint(x)));
#else
  // The same as rounding, without a call. Adding a whole half would round up its predecessor too.
  return R(convert<std::int64_t>(x + sign(T(0.5) - Model<T>::epsilon / 4, x)));
#endif
}
template <Integer R, Real T> F90CUDA_INLINE R floor(T x) {
  const R truncated = convert<R>(x);
  return T(truncated) <= x ? truncated : R(unsignedBits(truncated) - 1);
}
template <Integer R, Real T> F90CUDA_INLINE R ceiling(T x) {
  const R truncated = convert<R>(x);
  return T(truncated) >= x ? truncated : R(unsignedBits(truncated) + 1);
}

// Arithmetic

/// gfortran leaves the result open when an argument is NaN. These give `b`, as its x86 code mostly does.
template <Ordered T> F90CUDA_INLINE T max(T a, T b) { return a > b ? a : b; }
template <Ordered T> F90CUDA_INLINE T min(T a, T b) { return a < b ? a : b; }

template <Integer T> F90CUDA_INLINE T abs(T i) { return i < 0 ? T(0 - unsignedBits(i)) : i; }
template <Integer T> F90CUDA_INLINE T sign(T a, T b) { return (a ^ b) < 0 ? T(0 - unsignedBits(a)) : a; }
template <Integer T> F90CUDA_INLINE T mod(T a, T p) { return T(a % p); }
template <Integer T> F90CUDA_INLINE T modulo(T a, T p) {
  const T rest = mod(a, p);
  return rest != 0 && (rest ^ p) < 0 ? T(rest + p) : rest;
}
template <Real T> F90CUDA_INLINE T modulo(T a, T p) {
  const T rest = mod(a, p);
  if (rest == 0) return sign(T(0), p);
  return (a < 0) != (p < 0) ? rest + p : rest;
}
template <Ordered T> F90CUDA_INLINE T dim(T x, T y) {
  const T difference = T(x - y);
  return difference <= 0 ? T(0) : difference;
}

// Powers

/// `product` times `x` to the magnitude of `n`, by repeated squaring.
template <class T, Integer N> F90CUDA_INLINE T timesPower(T product, T x, N n) {
  for (auto bits = unsignedBits(abs(n)); bits != 0; bits >>= 1, x = x * x)
    if ((bits & 1) != 0) product = product * x;
  return product;
}

template <Integer T, Integer N> F90CUDA_INLINE T power(T i, N n) {
  if (n >= 0) return T(timesPower(unsignedBits(T(1)), unsignedBits(i), n));
  if (i == -1) return (n & 1) != 0 ? T(-1) : T(1);
  return i == 1 ? T(1) : T(0);
}

/// gfortran takes the reciprocal first for an exponent of kind 8, and last for the others.
template <Real T, Integer N> F90CUDA_INLINE T power(T x, N n) {
  if constexpr (sizeof(N) == 8) {
    return timesPower(T(1), n < 0 ? 1 / x : x, n);
  } else {
#ifdef __CUDACC__
    const T product = timesPower(T(1), x, n);
    return n < 0 ? 1 / product : product;
#else
    if constexpr (sizeof(T) == 4)
      return __builtin_powif(x, n);
    else
      return __builtin_powi(x, n);
#endif
  }
}

/// x**N for a constant N of default kind, for which gfortran picks a shorter chain of products than repeated
/// squaring. Its rounding is reproduced up to N = 64 on a GPU, and for all N on the host.
template <int N, Real T> F90CUDA_INLINE T power(T x) {
  if constexpr (N < 0 && N >= -64) {
    return 1 / power<-N>(x);
  } else if constexpr (N < 2 || N > 64) {
    return power(x, N);
  } else {
    constexpr int smallerFactorOfOdd[] = {1,  1,  2, 3,  3,  5, 3,  6, 1,  3,  9,  10, 8,  9,  5, 5,
                                          16, 16, 4, 13, 16, 3, 18, 3, 17, 17, 24, 11, 26, 25, 1, 27};
    constexpr int smaller = N % 2 == 0 ? N / 2 : smallerFactorOfOdd[N / 2];
    return power<smaller>(x) * power<N - smaller>(x);
  }
}

// The real model

// NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
template <Real T> F90CUDA_INLINE bool isnan(T x) { return x != x; }
template <Real T> F90CUDA_INLINE bool ieee_is_nan(T x) { return isnan(x); }
template <Real T> F90CUDA_INLINE bool ieee_is_finite(T x) { return abs(x) <= Model<T>::huge; }

F90CUDA_INLINE float scale(float x, int i) { return F90CUDA_LIBM(scalbnf)(x, i); }
F90CUDA_INLINE double scale(double x, int i) { return F90CUDA_LIBM(scalbn)(x, i); }
F90CUDA_INLINE float splitReal(float x, int &exponent) { return F90CUDA_LIBM(frexpf)(x, &exponent); }
F90CUDA_INLINE double splitReal(double x, int &exponent) { return F90CUDA_LIBM(frexp)(x, &exponent); }

template <Real T> F90CUDA_INLINE int exponent(T x) {
  int result = INT32_MAX;
  if (ieee_is_finite(x)) splitReal(x, result);
  return result;
}
template <Real T> F90CUDA_INLINE T fraction(T x) {
  int unused = 0;
  return ieee_is_finite(x) ? splitReal(x, unused) : Model<T>::nan;
}
template <Real T> F90CUDA_INLINE T set_exponent(T x, int i) { return scale(fraction(x), i); }
template <Real T> F90CUDA_INLINE T rrspacing(T x) { return set_exponent(abs(x), Model<T>::digits); }
template <Real T> F90CUDA_INLINE T spacing(T x) {
  if (!ieee_is_finite(x)) return Model<T>::nan;
  if (x == 0) return Model<T>::tiny;
  return scale(T(1), max(exponent(x) - Model<T>::digits, Model<T>::minExponent - 1));
}
template <Real T, Real S> F90CUDA_INLINE T nearest(T x, S direction) {
  return nextAfter(x, sign(Model<T>::infinity, T(direction)));
}

} // namespace f90cuda::fortran

namespace f90cuda {

/// Integer arithmetic is done in these where it may overflow, so that it wraps as gfortran's does.
using Unsigned4 = std::uint32_t;
using Unsigned8 = std::uint64_t;

/// Integer division for values that are computed ahead of the guards that protect them.
template <class T> F90CUDA_INLINE T safeQuotient(T dividend, T divisor) {
  return divisor == 0 ? T(0) : divisor == -1 ? T(0 - fortran::unsignedBits(dividend)) : T(dividend / divisor);
}
template <class T> F90CUDA_INLINE T safeDivisor(T divisor) {
  return divisor == 0 || divisor == -1 ? T(1) : divisor;
}

} // namespace f90cuda
