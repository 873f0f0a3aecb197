// The one kernel that goes with cuFFT and cuSOLVER. It moves lines between one of the program's arrays and a
// dense one, and on the way turns FFTW's real-to-real transforms into real Fourier transforms.
#pragma once

#include "f90cuda/abi/execution.h"

#include <cmath>

namespace f90cuda::runtime::numerics {

/// With FFTW's numbers. The digits say whether the input and the output are shifted by half a sample.
enum class RealKind : std::uint8_t {
  ToHalfComplex,
  FromHalfComplex,
  Hartley,
  Cosine00,
  Cosine01,
  Cosine10,
  Cosine11,
  Sine00,
  Sine01,
  Sine10,
  Sine11
};

/// Where the lines of an array start. The first dimension varies fastest.
struct Lattice {
  static constexpr int mostRank = 7;
  int rank = 0;
  unsigned size = 1;
  unsigned counts[mostRank] = {};
  Index strides[mostRank] = {};

  void add(Index count, Index stride) {
    counts[rank] = static_cast<unsigned>(count);
    strides[rank++] = stride;
    size *= static_cast<unsigned>(count);
  }
  /// The indices of the first `negated` dimensions count backwards from zero, as frequencies do.
  F90CUDA_INLINE Index offsetOf(unsigned line, int negated = 0) const {
    Index offset = 0;
    for (int d = 0; d < rank; ++d) {
      const unsigned index = line % counts[d];
      offset += (d < negated && index != 0 ? counts[d] - index : index) * strides[d];
      line /= counts[d];
    }
    return offset;
  }
};

struct LineStep {
  enum Action : std::uint8_t {
    Pack,
    Unpack,
    PackSpectrum, ///< Of a real array. It is made Hermitian, which is how FFTW takes it and cuFFT needs it.
    BeforeReal,
    AfterReal
  };
  /// Of a matrix whose columns are the lines.
  enum Part : std::uint8_t { Whole, Lower, Upper };
  /// Items are counted in 32 bits, which divide faster, with room for the rounding to groups.
  static constexpr Index mostItems = Index{1} << 31;

  Action action;
  void *array;
  void *dense;
  unsigned length; ///< The items of each line.
  Index stride;    ///< Between the elements of a line of `array`.
  int width;       ///< Of an element, in real numbers.
  Lattice lines;
  Part part = Whole;
  int transformedRank = 0; ///< For PackSpectrum: the dimensions of `lines` that are frequencies.
  RealKind kind{};
  unsigned points = 0;        ///< Of a line of the real-to-real transform.
  unsigned fourierPoints = 0; ///< Of the real Fourier transform.

  /// Where lines lie side by side, neighbouring threads take a few each way, to use whole sectors of memory.
  F90CUDA_INLINE unsigned group() const {
    constexpr unsigned sideBySide = 8;
    return lines.size >= 4 * sideBySide && lines.strides[0] < stride ? sideBySide : 1;
  }
  F90CUDA_INLINE unsigned items() const { return (lines.size + group() - 1) / group() * group() * length; }
};

inline LineStep lineStep(LineStep::Action action, void *array, void *dense, Index length, Index stride,
                         int width) {
  return {action, array, dense, static_cast<unsigned>(length), stride, width};
}

template <class T> void launch(Execution &execution, const LineStep &step);

/// Whether the kind goes by way of a transform from complex to real.
F90CUDA_INLINE bool startsFromSpectrum(RealKind kind) {
  return kind == RealKind::FromHalfComplex || kind == RealKind::Cosine01 || kind == RealKind::Sine01;
}

inline Index fourierPointsOf(RealKind kind, Index points) {
  if (kind == RealKind::Cosine00) return 2 * (points - 1);
  if (kind == RealKind::Sine00) return 2 * (points + 1);
  return kind == RealKind::Cosine11 || kind == RealKind::Sine11 ? 2 * points : points;
}

/// One line of a real-to-real transform. The kinds 10 and 01 follow Makhoul, "A fast cosine transform in one
/// and two dimensions" (1980). Kind 11 is the odd terms of kind 10, of the line padded to twice its length. A
/// sine transform is a cosine transform with one side reversed and the other's signs alternating.
template <class T> class RealLine {
public:
  F90CUDA_INLINE RealLine(const LineStep &step, unsigned line)
      : step_(step), n_(step.points), m_(step.fourierPoints),
        array_(static_cast<T *>(step.array) + step.lines.offsetOf(line)),
        signal_(static_cast<T *>(step.dense) + Index{line} * m_),
        spectrum_(static_cast<T *>(step.dense) + Index{line} * (m_ / 2 + 1) * 2) {}

  F90CUDA_INLINE void before(unsigned i) const {
    if (!startsFromSpectrum(step_.kind)) {
      signal_[i] = signalAt(i);
      return;
    }
    const Pair value = spectrumAt(i);
    spectrum_[2 * Index{i}] = value.real;
    spectrum_[2 * Index{i} + 1] = i == 0 || 2 * i == m_ ? 0 : value.imaginary;
  }

  F90CUDA_INLINE void after(unsigned k) const { at(k) = resultAt(k); }

private:
  struct Pair {
    T real;
    T imaginary;
  };

  F90CUDA_INLINE T &at(unsigned i) const { return array_[i * step_.stride]; }
  static F90CUDA_INLINE T alternating(unsigned i, T value) { return i % 2 == 0 ? value : -value; }

  /// exp(i pi k / 2m)
  F90CUDA_INLINE Pair twiddle(unsigned k) const {
    const T turns = static_cast<T>(k) / (2 * static_cast<T>(m_));
#ifdef __CUDA_ARCH__
    Pair value;
    if constexpr (sizeof(T) == 4)
      sincospif(turns, &value.imaginary, &value.real);
    else
      sincospi(turns, &value.imaginary, &value.real);
    return value;
#else
    return {static_cast<T>(std::cos(M_PI * turns)), static_cast<T>(std::sin(M_PI * turns))};
#endif
  }

  F90CUDA_INLINE T signalAt(unsigned i) const {
    // The even samples, and then the odd ones backwards.
    const unsigned j = 2 * i < m_ ? 2 * i : 2 * (m_ - i) - 1;
    switch (step_.kind) {
    case RealKind::Cosine00: return at(i < n_ ? i : m_ - i);
    case RealKind::Sine00: return i == 0 || i == n_ + 1 ? 0 : i <= n_ ? at(i - 1) : -at(m_ - 1 - i);
    case RealKind::Cosine10: return at(j);
    case RealKind::Sine10: return alternating(j, at(j));
    case RealKind::Cosine11: return j < n_ ? at(j) : 0;
    case RealKind::Sine11: return j < n_ ? at(n_ - 1 - j) : 0;
    default: return at(i);
    }
  }

  F90CUDA_INLINE Pair spectrumAt(unsigned k) const {
    const bool isReversed = step_.kind == RealKind::Sine01;
    const T low = at(isReversed ? n_ - 1 - k : k);
    const T high = k == 0 ? 0 : at(isReversed ? k - 1 : n_ - k);
    if (step_.kind == RealKind::FromHalfComplex) return {low, high};
    const Pair turn = twiddle(k);
    return {turn.real * low + turn.imaginary * high, turn.imaginary * low - turn.real * high};
  }

  /// Of the whole spectrum, of which half is stored.
  F90CUDA_INLINE Pair term(unsigned k) const {
    const bool isStored = 2 * k <= m_;
    const T *stored = spectrum_ + 2 * Index{isStored ? k : m_ - k};
    return {stored[0], isStored ? stored[1] : -stored[1]};
  }

  F90CUDA_INLINE T cosineTerm(unsigned k) const {
    const Pair value = term(k);
    const Pair turn = twiddle(k);
    return 2 * (turn.real * value.real + turn.imaginary * value.imaginary);
  }

  F90CUDA_INLINE T resultAt(unsigned k) const {
    const unsigned sorted = k % 2 == 0 ? k / 2 : n_ - 1 - k / 2;
    switch (step_.kind) {
    case RealKind::ToHalfComplex: return 2 * k <= n_ ? term(k).real : term(n_ - k).imaginary;
    case RealKind::FromHalfComplex: return signal_[k];
    case RealKind::Hartley: return term(k).real - term(k).imaginary;
    case RealKind::Cosine00: return term(k).real;
    case RealKind::Cosine01: return signal_[sorted];
    case RealKind::Cosine10: return cosineTerm(k);
    case RealKind::Cosine11: return cosineTerm(2 * k + 1);
    case RealKind::Sine00: return -term(k + 1).imaginary;
    case RealKind::Sine01: return alternating(k, signal_[sorted]);
    case RealKind::Sine10: return cosineTerm(n_ - 1 - k);
    default: return alternating(k, cosineTerm(2 * k + 1));
    }
  }

  const LineStep &step_;
  unsigned n_;
  unsigned m_;
  T *array_;
  T *signal_;
  T *spectrum_;
};

template <class T> F90CUDA_INLINE void moveElement(const LineStep &step, unsigned line, unsigned i) {
  if ((step.part == LineStep::Lower && i < line) || (step.part == LineStep::Upper && i > line)) return;
  const auto elementOf = [&](int negated) {
    return static_cast<T *>(step.array) + (step.lines.offsetOf(line, negated) + i * step.stride) * step.width;
  };
  T *element = elementOf(0);
  T *dense = static_cast<T *>(step.dense) + (Index{line} * step.length + i) * step.width;
  if (step.action == LineStep::PackSpectrum && (i == 0 || 2 * i == step.fourierPoints)) {
    const T *mirrored = elementOf(step.transformedRank);
    dense[0] = element[0] / 2 + mirrored[0] / 2;
    dense[1] = mirrored == element ? 0 : element[1] / 2 - mirrored[1] / 2;
    return;
  }
  for (int part = 0; part < step.width; ++part)
    if (step.action == LineStep::Unpack)
      element[part] = dense[part];
    else
      dense[part] = element[part];
}

template <class T> F90CUDA_INLINE void runItem(const LineStep &step, unsigned item) {
  const unsigned group = step.group();
  const unsigned line = item / group / step.length * group + item % group;
  const unsigned i = item / group % step.length;
  if (line >= step.lines.size) return;
  if (step.action == LineStep::BeforeReal)
    RealLine<T>(step, line).before(i);
  else if (step.action == LineStep::AfterReal)
    RealLine<T>(step, line).after(i);
  else
    moveElement<T>(step, line, i);
}

} // namespace f90cuda::runtime::numerics
