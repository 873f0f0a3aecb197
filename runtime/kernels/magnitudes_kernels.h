// The search of magnitudes.h, for a GPU's warps and for the CPU's threads.
#pragma once

#include "f90cuda/device/parts.h"
#include "magnitudes.h"

#include <cstring>
#include <type_traits>

namespace f90cuda {

/// Numbers are compared by their first 32 bits, without the sign. That raises no flag, and puts a NaN above
/// all others.
struct LargestBits {
  int bits = 0;
  F90CUDA_INLINE void merge(LargestBits other) { bits = other.bits > bits ? other.bits : bits; }
};

template <class Real> constexpr int trailingBits = 8 * sizeof(Real) - 32;

/// Of every `Lanes`-th number, from `lane` on.
template <int Lanes, class Real>
F90CUDA_INLINE LargestBits largestBitsIn(const Real *numbers, int count, Index stride, int lane) {
  LargestBits largest;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
  for (int i = lane; i < count; i += Lanes) {
    const Real number = numbers[i * stride];
    std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> bits;
    memcpy(&bits, &number, sizeof bits);
    largest.merge({static_cast<int>(bits >> trailingBits<Real> & INT32_MAX)});
  }
  return largest;
}

/// Lines run along the first dimension, and are cut into pieces.
template <class Real> struct MagnitudeSearch {
  static constexpr Index pieceLength = 2048;
  Elements elements;
  Index piecesInLine;
  Index pieces;

  template <int Lanes> F90CUDA_INLINE LargestBits inPiece(Index piece, int lane) const {
    const auto [length, stride] = elements.dimensions[0];
    const Index line = piece / piecesInLine;
    Index begin = piece % piecesInLine * pieceLength;
    Index end = begin + pieceLength < length ? begin + pieceLength : length;
    if (const auto [slope, first, last] = elements.band; slope != 0) {
      if (begin < first + slope * line) begin = first + slope * line;
      if (end > last + slope * line) end = last + slope * line + 1;
    }
    if (begin >= end) return {};
    const int width = elements.width, count = static_cast<int>(end - begin);
    const Real *run = static_cast<const Real *>(elements.first) + (offsetOf(line) + begin * stride) * width;
    if (stride == 1) return largestBitsIn<Lanes>(run, count * width, 1, lane);
    LargestBits largest;
    for (int part = 0; part < width; ++part)
      largest.merge(largestBitsIn<Lanes>(run + part, count, stride * width, lane));
    return largest;
  }

  F90CUDA_INLINE Index offsetOf(Index line) const {
    Index offset = 0;
    for (int d = 1; line != 0; line /= elements.dimensions[d++].count)
      offset += line % elements.dimensions[d].count * elements.dimensions[d].stride;
    return offset;
  }
};

} // namespace f90cuda
