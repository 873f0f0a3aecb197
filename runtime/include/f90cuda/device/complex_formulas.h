// Complex functions from real ones, for a GPU. They keep the branch cuts and signed zeros of the C library,
// and overflow only where the result does. The inverse functions follow Kahan, "Branch Cuts for Complex
// Elementary Functions" (1987).
#pragma once

#include "f90cuda/device/complex_type.h"

namespace f90cuda::fortran::formula {

template <Real T> inline constexpr T halfPi = T(1.57079632679489661923);
template <Real T> inline constexpr T logTwo = T(0.69314718055994530942);
/// Beyond this, exp is close to overflow.
template <Real T> inline constexpr T largeExponent = sizeof(T) == 4 ? 80 : 700;

template <Real T> F90CUDA_INLINE Complex<T> timesI(Complex<T> z) { return {-z.im, z.re}; }
template <Real T> F90CUDA_INLINE Complex<T> overI(Complex<T> z) { return {z.im, -z.re}; }
template <Real T> F90CUDA_INLINE T largerPart(Complex<T> z) { return max(abs(z.re), abs(z.im)); }

template <Real T> F90CUDA_INLINE Complex<T> sqrt(Complex<T> z) {
  if (z.re == 0 && z.im == 0) return {0, z.im};
  if (abs(z.im) > Model<T>::huge) return {Model<T>::infinity, z.im};
  T rootOfScale = 1;
  if (largerPart(z) > Model<T>::huge / 4) rootOfScale = T(0.5);
  if (largerPart(z) < Model<T>::tiny * 4) rootOfScale = 1 / Model<T>::epsilon;
  const T x = z.re * rootOfScale * rootOfScale, y = z.im * rootOfScale * rootOfScale;
  const T larger = fortran::sqrt((abs(x) + hypot(x, y)) / 2) / rootOfScale;
  const T smaller = abs(z.im) / (2 * larger);
  return z.re >= 0 ? cmplx(larger, sign(smaller, z.im)) : cmplx(smaller, sign(larger, z.im));
}

/// exp(x) times `factors`.
template <Real T> F90CUDA_INLINE Complex<T> timesExp(T x, Complex<T> factors) {
  const bool large = x > largeExponent<T>;
  const T first = fortran::exp(large ? x / 2 : x), second = large ? first : T(1);
  return {factors.re * first * second, factors.im == 0 ? factors.im : factors.im * first * second};
}

template <Real T> F90CUDA_INLINE Complex<T> exp(Complex<T> z) {
  return timesExp(z.re, cmplx(fortran::cos(z.im), fortran::sin(z.im)));
}

template <Real T> F90CUDA_INLINE Complex<T> log(Complex<T> z) {
  const T larger = largerPart(z), smaller = min(abs(z.re), abs(z.im)), angle = atan2(z.im, z.re);
  if (larger > T(0.5) && larger < 2)
    return {log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2, angle};
  if (larger > Model<T>::huge / 2) return {fortran::log(hypot(z.re / 2, z.im / 2)) + logTwo<T>, angle};
  return {fortran::log(abs(z)), angle};
}

template <Real T> F90CUDA_INLINE Complex<T> power(Complex<T> z, Complex<T> w) {
  if (z.re == 0 && z.im == 0 && w.re > 0) return {0, 0};
  return formula::exp(w * formula::log(z));
}

template <Real T> F90CUDA_INLINE Complex<T> sinh(Complex<T> z) {
  const T c = fortran::cos(z.im), s = fortran::sin(z.im);
  if (abs(z.re) > largeExponent<T>) return timesExp(abs(z.re), cmplx(sign(T(0.5), z.re) * c, s / 2));
  return {fortran::sinh(z.re) * c, fortran::cosh(z.re) * s};
}

template <Real T> F90CUDA_INLINE Complex<T> cosh(Complex<T> z) {
  const T c = fortran::cos(z.im), s = fortran::sin(z.im);
  if (abs(z.re) > largeExponent<T>) return timesExp(abs(z.re), cmplx(c / 2, sign(T(0.5), z.re) * s));
  return {fortran::cosh(z.re) * c, fortran::sinh(z.re) * s};
}

template <Real T> F90CUDA_INLINE Complex<T> tanh(Complex<T> z) {
  const T c = fortran::cos(z.im), s = fortran::sin(z.im);
  if (abs(z.re) > largeExponent<T> / 2) return {sign(T(1), z.re), 4 * s * c * fortran::exp(-2 * abs(z.re))};
  const T sh = fortran::sinh(z.re), divisor = sh * sh + c * c;
  return {sh * fortran::cosh(z.re) / divisor, s * c / divisor};
}

template <Real T> F90CUDA_INLINE Complex<T> sin(Complex<T> z) { return overI(formula::sinh(timesI(z))); }
template <Real T> F90CUDA_INLINE Complex<T> cos(Complex<T> z) { return formula::cosh(timesI(z)); }
template <Real T> F90CUDA_INLINE Complex<T> tan(Complex<T> z) { return overI(formula::tanh(timesI(z))); }

template <Real T> F90CUDA_INLINE Complex<T> asin(Complex<T> z) {
  if (largerPart(z) > 1 / Model<T>::epsilon)
    return {atan2(z.re, abs(z.im)), sign(formula::log(z).re + logTwo<T>, z.im)};
  const Complex<T> a = formula::sqrt(cmplx(1 - z.re, -z.im)), b = formula::sqrt(cmplx(1 + z.re, z.im));
  return {atan2(z.re, a.re * b.re - a.im * b.im), fortran::asinh(a.re * b.im - a.im * b.re)};
}

template <Real T> F90CUDA_INLINE Complex<T> acos(Complex<T> z) {
  if (largerPart(z) > 1 / Model<T>::epsilon) return {atan2(abs(z.im), z.re), -formula::asin(z).im};
  const Complex<T> a = formula::sqrt(cmplx(1 - z.re, -z.im)), b = formula::sqrt(cmplx(1 + z.re, z.im));
  return {2 * atan2(a.re, b.re), fortran::asinh(b.re * a.im - b.im * a.re)};
}

template <Real T> F90CUDA_INLINE Complex<T> atanh(Complex<T> z) {
  const T x = abs(z.re), y = z.im;
  if (largerPart(z) > 1 / Model<T>::epsilon) return {(cmplx(T(1)) / z).re, sign(halfPi<T>, y)};
  const T distance = hypot(1 - x, y); // From the pole at 1.
  const T re = distance < T(0.5) ? fortran::log(hypot(1 + x, y) / distance) / 2
                                 : log1p(4 * x / (distance * distance)) / 4;
  return {sign(re, z.re), atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

template <Real T> F90CUDA_INLINE Complex<T> asinh(Complex<T> z) { return overI(formula::asin(timesI(z))); }
template <Real T> F90CUDA_INLINE Complex<T> atan(Complex<T> z) { return overI(formula::atanh(timesI(z))); }
template <Real T> F90CUDA_INLINE Complex<T> acosh(Complex<T> z) {
  const Complex<T> angle = formula::acos(z);
  return {abs(angle.im), sign(angle.re, z.im)};
}

} // namespace f90cuda::fortran::formula
