// Fortran's COMPLEX and its intrinsics. The host calls the same C functions as gfortran; a GPU has none, and
// uses the formulas of device/complex_formulas.h.
#pragma once

#include "f90cuda/device/complex_formulas.h"
#include "f90cuda/device/complex_type.h"

namespace f90cuda::fortran {

#ifdef __CUDACC__

#define F90CUDA_COMPLEX_UNARY(name)                                                                          \
  template <Real T> F90CUDA_INLINE Complex<T> name(Complex<T> z) { return formula::name(z); }

template <Real T> F90CUDA_INLINE Complex<T> power(Complex<T> z, Complex<T> w) { return formula::power(z, w); }

#else

#define F90CUDA_COMPLEX_UNARY(name)                                                                          \
  inline Complex<float> name(Complex<float> z) {                                                             \
    return transfer<Complex<float>>(__builtin_c##name##f(transfer<__complex__ float>(z)));                   \
  }                                                                                                          \
  inline Complex<double> name(Complex<double> z) {                                                           \
    return transfer<Complex<double>>(__builtin_c##name(transfer<__complex__ double>(z)));                    \
  }

inline Complex<float> power(Complex<float> z, Complex<float> w) {
  return transfer<Complex<float>>(
      __builtin_cpowf(transfer<__complex__ float>(z), transfer<__complex__ float>(w)));
}
inline Complex<double> power(Complex<double> z, Complex<double> w) {
  return transfer<Complex<double>>(
      __builtin_cpow(transfer<__complex__ double>(z), transfer<__complex__ double>(w)));
}

#endif

F90CUDA_COMPLEX_UNARY(sqrt)
F90CUDA_COMPLEX_UNARY(exp)
F90CUDA_COMPLEX_UNARY(log)
F90CUDA_COMPLEX_UNARY(sin)
F90CUDA_COMPLEX_UNARY(cos)
F90CUDA_COMPLEX_UNARY(tan)
F90CUDA_COMPLEX_UNARY(sinh)
F90CUDA_COMPLEX_UNARY(cosh)
F90CUDA_COMPLEX_UNARY(tanh)
F90CUDA_COMPLEX_UNARY(asin)
F90CUDA_COMPLEX_UNARY(acos)
F90CUDA_COMPLEX_UNARY(atan)
F90CUDA_COMPLEX_UNARY(asinh)
F90CUDA_COMPLEX_UNARY(acosh)
F90CUDA_COMPLEX_UNARY(atanh)

#undef F90CUDA_COMPLEX_UNARY

template <Real T> F90CUDA_INLINE Complex<T> power(Complex<T> z, T x) { return power(z, cmplx(x)); }
template <Real T> F90CUDA_INLINE Complex<T> power(T x, Complex<T> w) { return power(cmplx(x), w); }

template <Real T, Integer N> F90CUDA_INLINE Complex<T> power(Complex<T> z, N n) {
  const Complex<T> one{1, 0};
  return timesPower(one, n < 0 ? one / z : z, n);
}

/// gfortran writes out the smallest constant powers, without the factor of one that makes NaN of an infinity.
template <int N, Real T> F90CUDA_INLINE Complex<T> power(Complex<T> z) {
  return N == 2 ? z * z : N == 1 ? z : N == -1 ? Complex<T>{1, 0} / z : power(z, N);
}

} // namespace f90cuda::fortran
