// The COMPLEX type and its arithmetic, under gfortran's rules: range reduction in division, and no attempt to
// recover infinities from NaN.
#pragma once

#include "f90cuda/device/math.h"

namespace f90cuda::fortran {

template <Real T> struct Complex {
  using Part = T;
  T re;
  T im;

  friend F90CUDA_INLINE Complex operator-(Complex z) { return {-z.re, -z.im}; }
  friend F90CUDA_INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend F90CUDA_INLINE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend F90CUDA_INLINE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend F90CUDA_INLINE Complex operator/(Complex a, Complex b) {
    if (abs(b.re) < abs(b.im)) {
      const T ratio = b.re / b.im, divisor = b.re * ratio + b.im;
      return {(a.re * ratio + a.im) / divisor, (a.im * ratio - a.re) / divisor};
    }
    const T ratio = b.im / b.re, divisor = b.im * ratio + b.re;
    return {(a.im * ratio + a.re) / divisor, (a.im - a.re * ratio) / divisor};
  }
  friend F90CUDA_INLINE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  friend F90CUDA_INLINE bool operator!=(Complex a, Complex b) { return !(a == b); }

  F90CUDA_INLINE Complex &operator+=(Complex other) { return *this = *this + other; }
  F90CUDA_INLINE Complex &operator-=(Complex other) { return *this = *this - other; }
  F90CUDA_INLINE Complex &operator*=(Complex other) { return *this = *this * other; }
};

template <class T>
concept ComplexNumber = __is_same(T, Complex<float>) || __is_same(T, Complex<double>);

template <Real T> F90CUDA_INLINE Complex<T> cmplx(T re, T im = 0) { return {re, im}; }
template <Real T> F90CUDA_INLINE T real(Complex<T> z) { return z.re; }
template <Real T> F90CUDA_INLINE T aimag(Complex<T> z) { return z.im; }
template <Real T> F90CUDA_INLINE Complex<T> conjg(Complex<T> z) { return {z.re, -z.im}; }
template <Real T> F90CUDA_INLINE T abs(Complex<T> z) { return hypot(z.re, z.im); }

template <Ordered To, Real T> F90CUDA_INLINE To convert(Complex<T> z) { return convert<To>(z.re); }
template <ComplexNumber To, Ordered From> F90CUDA_INLINE To convert(From x) {
  return {convert<typename To::Part>(x), 0};
}
template <ComplexNumber To, Real T> F90CUDA_INLINE To convert(Complex<T> z) {
  return {convert<typename To::Part>(z.re), convert<typename To::Part>(z.im)};
}

} // namespace f90cuda::fortran
