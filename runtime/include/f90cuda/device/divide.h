// Division in double precision on a GPU, with the bits of IEEE division.
//
// A GPU divides by refining a reciprocal, does that anew for each quotient, and leaves its fast path when the
// dividend is zero. Here the reciprocal is an expression of its own, which nvcc shares among the quotients of
// one divisor and moves out of loops.
#pragma once

#include "f90cuda/device/numeric.h"

namespace f90cuda::fortran {

/// Its sign, exponent and leading digits as a float, which a GPU compares in one instruction. That is NaN
/// from 2^1017 on.
F90CUDA_INLINE float upperHalf(double x) {
  return F90CUDA_LIBM(fabsf)(transfer<float>(static_cast<std::uint32_t>(transfer<std::uint64_t>(x) >> 32)));
}

/// `a / b`, or `otherwise(a, b)` near the ends of the range. With a correctly rounded reciprocal, one
/// correction gives the correctly rounded quotient: see Brisebarre, Muller and Raina, IEEE Transactions on
/// Computers 53(8), 2004.
template <class Divide> F90CUDA_INLINE double divideByReciprocal(double a, double b, Divide otherwise) {
  // Between these, neither the reciprocal nor the remainder underflows.
  const float least = upperHalf(0x1p-400);
  const float most = upperHalf(0x1p400);
  const bool isModerate = upperHalf(b) > least && upperHalf(b) < most;
  const double reciprocal = 1 / b;
  const double estimate = a * reciprocal;
  if (__builtin_expect(isModerate && upperHalf(estimate) > least, 1))
    return F90CUDA_LIBM(fma)(F90CUDA_LIBM(fma)(-b, estimate, a), reciprocal, estimate);
  return isModerate && a == 0 ? estimate : otherwise(a, b);
}

F90CUDA_INLINE double divide(double a, double b) {
#ifdef __CUDA_ARCH__
  return divideByReciprocal(a, b, [](double dividend, double divisor) {
    // As an instruction of its own, it is not computed ahead of the test.
    double quotient;
    asm volatile("div.rn.f64 %0, %1, %2;" : "=d"(quotient) : "d"(dividend), "d"(divisor));
    return quotient;
  });
#else
  return a / b;
#endif
}

} // namespace f90cuda::fortran
