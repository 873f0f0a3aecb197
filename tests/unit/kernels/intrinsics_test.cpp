// Compares the intrinsics with gfortran's, in the order of the lists in reference_*.inc.
#include "f90cuda/complex.h"

#include <cmath>
#include <gtest/gtest.h>
#include <limits>
#include <vector>

using namespace f90cuda::fortran;
namespace f = f90cuda::fortran;

template <class T> using Reference = void(const T &, const T &, const int &, T *);

extern "C" {
Reference<std::int8_t> referenceIntegers1;
Reference<std::int16_t> referenceIntegers2;
Reference<std::int32_t> referenceIntegers4;
Reference<std::int64_t> referenceIntegers8;
Reference<float> referenceReals4;
Reference<double> referenceReals8;
Reference<Complex<float>> referenceComplexes4;
Reference<Complex<double>> referenceComplexes8;
}

namespace {

template <class T, class... Values> std::vector<T> listOf(Values... values) {
  return {convert<T>(values)...};
}

template <Integer T> bool same(T a, T b) { return a == b; }
template <Real T> bool same(T a, T b) {
  return (a == b && std::signbit(a) == std::signbit(b)) || (std::isnan(a) && std::isnan(b));
}
template <Real T> bool same(Complex<T> a, Complex<T> b) { return same(a.re, b.re) && same(a.im, b.im); }

template <class T> void expectSame(Reference<T> &reference, T a, T b, int n, const std::vector<T> &ours) {
  std::vector<T> theirs(ours.size());
  reference(a, b, n, theirs.data());
  for (std::size_t item = 0; item < ours.size(); ++item)
    ASSERT_TRUE(same(ours[item], theirs[item]))
        << "item " << item + 1 << " of " << testing::PrintToString(std::tuple(a, b, n)) << ": "
        << testing::PrintToString(ours[item]) << " for " << testing::PrintToString(theirs[item]);
}

template <class T> std::vector<T> integerResults(T i, T j, int n) {
  const int position = n % bitSize<T>;
  return listOf<T>(f::abs(i), mod(i, j), modulo(i, j), sign(i, j), dim(T(i / 2), T(j / 2)), max(i, j),
                   min(i, j), iand(i, j), ior(i, j), ieor(i, j), bitNot(i), ishft(i, n), ishft(i, -n),
                   ishftc(i, n), ishftc(i, -n), ishftc(i, -(position / 3), position + 1), shiftl(i, n),
                   shiftr(i, n), shifta(i, n), dshiftl(i, j, n), dshiftr(i, j, n),
                   ibits(i, (bitSize<T> - position) / 2, position), ibset(i, position), ibclr(i, position),
                   int(btest(i, position)), merge_bits(i, j, T(53)), popcnt(i), poppar(i), leadz(i),
                   trailz(i), bge(i, j) + 2 * bgt(i, j) + 4 * ble(i, j) + 8 * blt(i, j), maskl<T>(n),
                   maskr<T>(n), power(mod(j, T(4)), n % 5), power(j, -n));
}

template <class T> void checkIntegers(Reference<T> &reference) {
  const T huge = std::numeric_limits<T>::max();
  const auto values = listOf<T>(0, 1, -1, 2, -2, 7, -7, 100, -93, huge, -huge, huge / 3, -huge / 5);
  for (const T i : values)
    for (const T j : values)
      for (int n = 0; n <= bitSize<T> && j != 0; ++n)
        ASSERT_NO_FATAL_FAILURE(expectSame(reference, i, j, n, integerResults(i, j, n)));
}

template <class T> std::vector<T> realResults(T x, T y, int n) {
  const T small = f::abs(x) < 1e9 ? x : f::abs(y) < 1e9 ? y : 0;
  return listOf<T>(f::abs(x), f::sqrt(x), f::exp(x), f::log(x), f::log10(x), f::sin(x), f::cos(x), f::tan(x),
                   f::asin(x), f::acos(x), f::atan(x), f::atan2(x, y), f::sinh(x), f::cosh(x), f::tanh(x),
                   f::asinh(x), f::acosh(x), f::atanh(x), f::erf(x), f::erfc(x), erfc_scaled(x), f::gamma(x),
                   log_gamma(x), f::hypot(x, y), bessel_j0(x), bessel_j1(x), bessel_y0(x), bessel_y1(x),
                   bessel_jn(f::abs(n), x), bessel_yn(f::abs(n), x), mod(x, y), modulo(x, y), sign(x, y),
                   dim(x, y), aint(x), anint(x), exponent(x), fraction(x), scale(x, n), set_exponent(x, n),
                   nearest(x, y), spacing(x), rrspacing(x), nint<int>(small), f::floor<int>(small),
                   ceiling<std::int64_t>(small), convert<int>(small), power(x, y), power(x, n),
                   power(x, std::int64_t{n}), power<2>(x), power<5>(x), power<-7>(x), power<23>(x),
                   power<63>(x), int(f::isnan(x)));
}

template <class T> void checkReals(Reference<T> &reference) {
  using Limits = std::numeric_limits<T>;
  const auto values = listOf<T>(0.0, -0.0, 0.5, -0.5, std::nextafter(T(0.5), T(0)), 1.0, -1.0, 1.1, 2.5, -2.5,
                                -3.25, 0.3, 13.0, -40.7, 8388609.0, 1e20, Limits::min(), Limits::denorm_min(),
                                Limits::max(), -Limits::infinity(), Limits::quiet_NaN());
  for (const T x : values)
    for (const T y : values)
      for (const int n : {0, 1, -1, 5, -6, 27})
        ASSERT_NO_FATAL_FAILURE(expectSame(reference, x, y, n, realResults(x, y, n)));
}

template <class T> std::vector<Complex<T>> complexValues() {
  const auto parts = listOf<T>(0.0, -0.0, 1e-9, 0.3, -0.8, 1.0, -1.0, 1.01, -2.5, 30.0, 85.0, -1e12,
                               std::numeric_limits<T>::max() / 3);
  std::vector<Complex<T>> values;
  for (const T re : parts)
    for (const T im : parts) values.push_back({re, im});
  return values;
}

template <class T> void checkComplexes(Reference<Complex<T>> &reference) {
  for (const Complex<T> z : complexValues<T>())
    for (const Complex<T> w : {Complex<T>{0.5, -2}, Complex<T>{-3e30, 1e30}})
      for (const int n : {0, 3, -6})
        ASSERT_NO_FATAL_FAILURE(
            expectSame(reference, z, w, n,
                       listOf<Complex<T>>(sqrt(z), exp(z), log(z), sin(z), cos(z), tan(z), sinh(z), cosh(z),
                                          tanh(z), asin(z), acos(z), atan(z), asinh(z), acosh(z), atanh(z),
                                          power(z, w), z + w, z - w, z * w, z / w, -z, conjg(z), abs(z),
                                          power(z, n), cmplx(aimag(z), real(z)))));
}

template <class T> void checkFormulas(Reference<Complex<T>> &reference) {
  const Complex<T> w{0.5, -0.25};
  for (const Complex<T> z : complexValues<T>()) {
    namespace g = formula;
    const std::vector ours{g::sqrt(z),  g::exp(z),   g::log(z),   g::sin(z),     g::cos(z),  g::tan(z),
                           g::sinh(z),  g::cosh(z),  g::tanh(z),  g::asin(z),    g::acos(z), g::atan(z),
                           g::asinh(z), g::acosh(z), g::atanh(z), g::power(z, w)};
    std::vector<Complex<T>> theirs(25);
    reference(z, w, 0, theirs.data());
    for (std::size_t item = 0; item < ours.size(); ++item) {
      if (!ieee_is_finite(abs(theirs[item]))) continue;
      // A power magnifies the error of its logarithm.
      const T tolerance = (item + 1 == ours.size() ? 1000 : 8) * Model<T>::epsilon;
      EXPECT_LE(abs(ours[item] - theirs[item]), tolerance * abs(theirs[item]) + Model<T>::tiny)
          << "item " << item + 1 << " of " << z.re << ", " << z.im;
    }
  }
}

TEST(Intrinsics, IntegersAreGfortrans) {
  checkIntegers(referenceIntegers1);
  checkIntegers(referenceIntegers2);
  checkIntegers(referenceIntegers4);
  checkIntegers(referenceIntegers8);
}

TEST(Intrinsics, RealsAreGfortrans) {
  checkReals(referenceReals4);
  checkReals(referenceReals8);
}

TEST(Intrinsics, ComplexesAreGfortrans) {
  checkComplexes(referenceComplexes4);
  checkComplexes(referenceComplexes8);
}

TEST(Intrinsics, DeviceFormulasAgreeWithinRounding) {
  checkFormulas(referenceComplexes4);
  checkFormulas(referenceComplexes8);
}

TEST(Intrinsics, ConversionsTruncateAndDropTheImaginaryPart) {
  EXPECT_EQ(convert<std::int16_t>(Complex<double>{-7.9, 3}), -7);
  EXPECT_EQ(convert<Complex<float>>(std::int8_t{5}), cmplx(5.0F, 0.0F));
  EXPECT_EQ(convert<Complex<double>>(Complex<float>{0.1F, 2}), cmplx(double(0.1F), 2.0));
  EXPECT_EQ(transfer<std::int32_t>(1.0F), 0x3f800000);
  EXPECT_EQ(dprod(0.1F, 3.0F), 3 * double(0.1F));
  EXPECT_EQ(ibits(-5, 0, 32), -5);
}

} // namespace
