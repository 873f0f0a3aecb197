// Jumps are polynomials over GF(2), taken modulo the characteristic polynomial of the generator's step.
#include "f90cuda/device/xoshiro.h"

#include <array>
#include <bit>

namespace f90cuda {
namespace {

/// x^256, reduced: the characteristic polynomial without its leading term.
constexpr Jump overflow{{0x9d116f2bb0f0f001, 0x0280002bcefd1a5e, 0x04b4edcf26259f85, 0x0003c03c3f3ecb19}};

void addIf(Jump &sum, const Jump &term, std::uint64_t bit) {
  for (int word = 0; word < 4; ++word) sum.words[word] ^= term.words[word] & (0 - bit);
}

void multiplyByX(Jump &jump) {
  const std::uint64_t carry = jump.words[3] >> 63;
  for (int word = 3; word > 0; --word) jump.words[word] = jump.words[word] << 1 | jump.words[word - 1] >> 63;
  jump.words[0] <<= 1;
  addIf(jump, overflow, carry);
}

/// The jumps of 1, 2, 4, ... draws.
const std::array<Jump, 64> &doublings() {
  static const auto jumps = [] {
    std::array<Jump, 64> table{Jump{{2}}};
    for (std::size_t power = 1; power < table.size(); ++power)
      table[power] = table[power - 1] + table[power - 1];
    return table;
  }();
  return jumps;
}

} // namespace

Jump operator+(const Jump &first, const Jump &second) {
  Jump product{}, shifted = first;
  for (const std::uint64_t word : second.words)
    for (int bit = 0; bit < 64; ++bit, multiplyByX(shifted)) addIf(product, shifted, word >> bit & 1);
  return product;
}

Jump jumpOf(std::uint64_t draws) {
  Jump jump{{1}};
  for (; draws != 0; draws &= draws - 1) jump = jump + doublings()[std::countr_zero(draws)];
  return jump;
}

Generator advanced(Generator generator, std::uint64_t draws) {
  // A jump takes 256 steps itself.
  constexpr std::uint64_t stepped = 1023;
  for (std::uint64_t left = draws & stepped; left > 0; --left) generator.step();
  for (draws &= ~stepped; draws != 0; draws &= draws - 1)
    generator.advance(doublings()[std::countr_zero(draws)]);
  return generator;
}

} // namespace f90cuda
