// The steps around cuFFT, run on the host with a plain Fourier sum in its place, against FFTW's definitions.
#include "numerics/transform.h"

#include <gtest/gtest.h>

#include <complex>
#include <functional>
#include <numbers>

namespace f90cuda::runtime::numerics {
namespace {

using Complex = std::complex<double>;
using Reals = std::vector<double>;
constexpr double pi = std::numbers::pi;

/// The phase of one term of a sum over an array in C's order. Each side has its own last extent.
double phaseOf(const DenseTransform &dense, int from, int fromLast, int to, int toLast) {
  double turns = 0;
  for (int d = dense.rank - 1; d >= 0; --d) {
    const int fromCount = d == dense.rank - 1 ? fromLast : dense.counts[d];
    const int toCount = d == dense.rank - 1 ? toLast : dense.counts[d];
    turns += static_cast<double>(from % fromCount * (to % toCount)) / dense.counts[d];
    from /= fromCount;
    to /= toCount;
  }
  return 2 * pi * turns;
}

/// Forward unless it is to real. It counts only the stored half of a spectrum and that half's mirror image,
/// as FFTW does. `leftOver` gets the largest imaginary part that this drops, which is zero if the spectrum is
/// Hermitian.
void sumDirectly(const DenseTransform &dense, const double *in, double *out, double &leftOver) {
  const bool fromReal = dense.domain == Domain::RealToComplex, toReal = dense.domain == Domain::ComplexToReal;
  const int last = dense.counts[dense.rank - 1];
  const int inLast = toReal ? last / 2 + 1 : last, outLast = fromReal ? last / 2 + 1 : last;
  int lines = 1;
  for (int d = 0; d + 1 < dense.rank; ++d) lines *= dense.counts[d];
  const std::size_t count = dense.bytes(Side::In) / sizeof(double);
  const Reals input(in, in + count);
  for (int item = 0; item < dense.batch; ++item)
    for (int to = 0; to < lines * outLast; ++to) {
      Complex sum;
      for (int from = 0; from < lines * inLast; ++from) {
        const std::size_t at = item * lines * inLast + from;
        const Complex value = fromReal ? Complex(input[at]) : Complex(input[2 * at], input[2 * at + 1]);
        const Complex term =
            value * std::polar(1.0, (toReal ? 1 : -1) * phaseOf(dense, from, inLast, to, outLast));
        sum += toReal && from % inLast != 0 && 2 * (from % inLast) != last ? 2 * term.real() : term;
      }
      if (toReal) leftOver = std::max(leftOver, std::abs(sum.imag()));
      *out++ = sum.real();
      if (!toReal) *out++ = sum.imag();
    }
}

void runOnHost(const Transform &transform, double *in, double *out) {
  const std::vector<Pass> passes = passesOf(transform, in, out);
  ASSERT_FALSE(passes.empty());
  std::size_t bytes = 0;
  for (const Pass &pass : passes)
    bytes = std::max({bytes, pass.transform.bytes(Side::In), pass.transform.bytes(Side::Out)});
  Reals scratchIn(bytes / sizeof(double), NAN), scratchOut(scratchIn);
  const auto runStep = [](const LineStep &step) {
    for (unsigned item = step.items(); item-- > 0;) runItem<double>(step, item);
  };
  runPasses(passes, {in, out, scratchIn.data(), scratchOut.data()}, runStep,
            [](const DenseTransform &dense, void *from, void *to) {
              EXPECT_TRUE(from != to || dense.domain == Domain::Complex);
              EXPECT_EQ((addressOf(from) | addressOf(to)) % sizeof(Complex), 0U);
              double leftOver = 0;
              sumDirectly(dense, static_cast<double *>(from), static_cast<double *>(to), leftOver);
              EXPECT_LT(leftOver, 1e-9);
            });
}

Reals irregular(std::size_t count) {
  Reals values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<double>((i * i * 7 + i * 3) % 23) - 9;
  return values;
}

void expectNear(const Reals &actual, const Reals &expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(actual[i], expected[i], 1e-9) << "at " << i;
}

/// What input j adds to output k, from "What FFTW Really Computes" in its manual.
double coefficient(RealKind kind, int n, int j, int k) {
  const double sign = k % 2 == 0 ? 1 : -1;
  const double angle = 2 * pi * j * k / n;
  switch (kind) {
  case RealKind::ToHalfComplex: return 2 * k <= n ? std::cos(angle) : std::sin(angle);
  case RealKind::FromHalfComplex:
    return 2 * j > n ? 2 * std::sin(angle) : (j == 0 || 2 * j == n ? 1 : 2) * std::cos(angle);
  case RealKind::Hartley: return std::cos(angle) + std::sin(angle);
  case RealKind::Cosine00: return j == 0 ? 1 : j == n - 1 ? sign : 2 * std::cos(pi * j * k / (n - 1));
  case RealKind::Cosine01: return j == 0 ? 1 : 2 * std::cos(pi * j * (k + 0.5) / n);
  case RealKind::Cosine10: return 2 * std::cos(pi * (j + 0.5) * k / n);
  case RealKind::Cosine11: return 2 * std::cos(pi * (j + 0.5) * (k + 0.5) / n);
  case RealKind::Sine00: return 2 * std::sin(pi * (j + 1) * (k + 1) / (n + 1));
  case RealKind::Sine01: return j == n - 1 ? sign : 2 * std::sin(pi * (j + 1) * (k + 0.5) / n);
  case RealKind::Sine10: return 2 * std::sin(pi * (j + 0.5) * (k + 1) / n);
  case RealKind::Sine11: return 2 * std::sin(pi * (j + 0.5) * (k + 0.5) / n);
  }
  return NAN;
}

TEST(Transform, EveryRealKindInPlaceOnLinesSideBySideLeavesTheGaps) {
  constexpr int lines = 35, stride = 37;
  for (int number = 0; number <= static_cast<int>(RealKind::Sine11); ++number)
    for (const int n : {2, 3, 4, 7, 10}) {
      SCOPED_TRACE(testing::Message() << "kind " << number << ", length " << n);
      const auto kind = static_cast<RealKind>(number);
      Reals data = irregular(std::size_t{stride} * n), expected = data;
      for (int line = 0; line < lines; ++line)
        for (int k = 0; k < n; ++k) {
          double &sum = expected[k * stride + line] = 0;
          for (int j = 0; j < n; ++j) sum += coefficient(kind, n, j, k) * data[j * stride + line];
        }
      runOnHost({Domain::RealToReal, true, true, {{n, stride, stride}}, {{lines, 1, 1}}, {kind}}, data.data(),
                data.data());
      expectNear(data, expected);
    }
}

TEST(Transform, TwoRealKindsWithATransposedOutput) {
  constexpr int rows = 4, columns = 5;
  Reals in = irregular(std::size_t{rows} * columns), out(in.size()), expected(in.size());
  for (int to = 0; to < rows * columns; ++to)
    for (int from = 0; from < rows * columns; ++from)
      expected[to] += in[from] * coefficient(RealKind::Sine01, rows, from / columns, to % rows) *
                      coefficient(RealKind::Cosine00, columns, from % columns, to / rows);
  runOnHost({Domain::RealToReal,
             true,
             true,
             {{rows, columns, 1}, {columns, 1, rows}},
             {},
             {RealKind::Sine01, RealKind::Cosine00}},
            in.data(), out.data());
  expectNear(out, expected);
  EXPECT_EQ(in, irregular(in.size()));
}

TEST(Transform, ASpectrumThatIsNotHermitianCountsAsItDoesForFftw) {
  for (const int last : {5, 6}) {
    const Index half = last / 2 + 1;
    const DenseTransform dense{Domain::ComplexToReal, true, 3, {3, 4, last}, 2};
    Reals in = irregular(dense.bytes(Side::In) / sizeof(double)),
          out(dense.bytes(Side::Out) / sizeof(double));
    Reals expected = out;
    double leftOver = 0;
    sumDirectly(dense, in.data(), expected.data(), leftOver);
    EXPECT_GT(leftOver, 1);
    runOnHost({Domain::ComplexToReal,
               true,
               false,
               {{3, 4 * half, Index{4} * last}, {4, half, last}, {last, 1, 1}},
               {{2, 12 * half, Index{12} * last}}},
              in.data(), out.data());
    expectNear(out, expected);
  }
}

TEST(Transform, APaddedRealArrayInPlaceAtAnyAlignment) {
  constexpr std::size_t rows = 3, last = 6, padded = 8;
  for (const std::size_t offset : {0, 1}) {
    const Reals signal = irregular(rows * last);
    Reals data(offset + rows * padded), expected(rows * padded);
    for (std::size_t i = 0; i < signal.size(); ++i) data[offset + i / last * padded + i % last] = signal[i];
    double leftOver = 0;
    sumDirectly({Domain::RealToComplex, true, 2, {rows, last}}, signal.data(), expected.data(), leftOver);
    runOnHost({Domain::RealToComplex, true, true, {{rows, padded, padded / 2}, {last, 1, 1}}}, &data[offset],
              &data[offset]);
    expectNear({data.begin() + static_cast<std::ptrdiff_t>(offset), data.end()}, expected);
  }
}

TEST(Transform, DenseComplexArraysNeedNoSteps) {
  alignas(16) double data[1] = {};
  const std::vector<Pass> passes =
      passesOf({Domain::Complex, true, true, {{4, 8, 8}, {1, 99, 99}, {8, 1, 1}}, {{5, 96, 96}, {3, 32, 32}}},
               data, data);
  ASSERT_EQ(passes.size(), 1U);
  EXPECT_FALSE(passes[0].before || passes[0].after);
  EXPECT_EQ(passes[0].transform, (DenseTransform{Domain::Complex, true, 2, {4, 8}, 15}));
}

TEST(Transform, WhatCufftCannotDoHasNoPasses) {
  const auto isRefused = [](std::vector<Axis> axes, std::vector<Axis> batch) {
    return passesOf({Domain::Complex, true, true, std::move(axes), std::move(batch)}, nullptr, nullptr)
        .empty();
  };
  EXPECT_TRUE(isRefused({}, {{8, 1, 1}}));
  EXPECT_TRUE(isRefused({{8, -1, 1}}, {}));
  EXPECT_TRUE(isRefused({{8, 1, 1}}, {{0, 8, 8}}));
  EXPECT_TRUE(isRefused({{2, 8, 8}, {2, 4, 4}, {2, 2, 2}, {2, 1, 1}}, {}));
  EXPECT_TRUE(isRefused({{1 << 16, 1, 1}}, {{1 << 16, 1 << 16, 1 << 16}}));
}

} // namespace
} // namespace f90cuda::runtime::numerics
