// gfortran's random number generator, xoshiro256**, and jumps along its stream.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda {

/// A move of n draws ahead. A step of the generator is a linear map T over GF(2), so T^n is a polynomial in T
/// of degree under 256; these are its coefficients.
struct alignas(16) Jump {
  std::uint64_t words[4];
};

struct Generator {
  std::uint64_t state[4];

  /// What RANDOM_NUMBER gives next for a float or a double.
  template <class T> F90CUDA_INLINE T next() {
    const std::uint64_t bits = rotated(state[1] * 5, 7) * 9;
    step();
    if constexpr (sizeof(T) == 4)
      return static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-24F;
    else
      return static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
  }

  F90CUDA_INLINE void step() {
    const std::uint64_t shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotated(state[3], 45);
  }

  F90CUDA_INLINE void advance(const Jump &jump) {
    Generator sum{};
    for (int word = 0; word < 4; ++word) {
      std::uint64_t bits = jump.words[word];
      for (int bit = 0; bit < 64; ++bit, bits >>= 1, step())
        for (int part = 0; part < 4; ++part) sum.state[part] ^= state[part] & (0 - (bits & 1));
    }
    *this = sum;
  }

private:
  static F90CUDA_INLINE std::uint64_t rotated(std::uint64_t word, int left) {
    return word << left | word >> (64 - left);
  }
};

/// The jump of both, one after the other.
Jump operator+(const Jump &first, const Jump &second);
Jump jumpOf(std::uint64_t draws);
Generator advanced(Generator generator, std::uint64_t draws);

} // namespace f90cuda
