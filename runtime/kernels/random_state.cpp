// Borrows the generator's state from libgfortran, through RANDOM_SEED.
#include "f90cuda/random.h"

#include <algorithm>
#include <array>

namespace {

using Seed = std::array<std::uint32_t, 8>;

/// gfortran's descriptor of a default integer array of rank 1.
struct SeedDescriptor {
  std::uint32_t *base;
  std::ptrdiff_t offset = -1;
  std::size_t elementBytes = sizeof(std::uint32_t);
  int version = 0;
  signed char rank = 1;
  signed char type = 1;
  short attribute = 0;
  std::ptrdiff_t span = sizeof(std::uint32_t);
  std::ptrdiff_t stride = 1;
  std::ptrdiff_t lower = 1;
  std::ptrdiff_t upper = std::tuple_size_v<Seed>;
};

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are libgfortran's.
extern "C" {
[[gnu::weak]] void _gfortran_random_seed_i4(int *size, SeedDescriptor *put, SeedDescriptor *get);
[[gnu::weak]] void _gfortran_random_r4(float *harvest);
[[gnu::weak]] void _gfortran_random_r8(double *harvest);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace f90cuda {
namespace {

/// A seed is the state, scrambled with these and written backwards.
constexpr std::uint64_t keys[4] = {0xbd0c5b6e50c2df49, 0xd46061cd46e1df38, 0xbb4f4d4ed6103544,
                                   0x114a583d0756ad39};

Generator getState() {
  Seed seed{};
  SeedDescriptor descriptor{seed.data()};
  _gfortran_random_seed_i4(nullptr, nullptr, &descriptor);
  Generator generator{};
  for (int word = 0; word < 4; ++word)
    generator.state[word] = (std::uint64_t{seed[6 - 2 * word]} << 32 | seed[7 - 2 * word]) ^ keys[word];
  return generator;
}

void putState(const Generator &generator) {
  Seed seed{};
  for (int word = 0; word < 4; ++word) {
    const std::uint64_t scrambled = generator.state[word] ^ keys[word];
    seed[6 - 2 * word] = scrambled >> 32;
    seed[7 - 2 * word] = static_cast<std::uint32_t>(scrambled);
  }
  SeedDescriptor descriptor{seed.data()};
  _gfortran_random_seed_i4(nullptr, &descriptor, nullptr);
}

/// Compares a few of libgfortran's draws with ours, and undoes them.
bool isKnownGenerator() {
  if (_gfortran_random_seed_i4 == nullptr || _gfortran_random_r4 == nullptr || _gfortran_random_r8 == nullptr)
    return false;
  int size = 0;
  _gfortran_random_seed_i4(&size, nullptr, nullptr);
  if (size != std::tuple_size_v<Seed>) return false;
  const Generator before = getState();
  Generator ours = before;
  bool same = true;
  for (int round = 0; round < 8; ++round) {
    float single = 0;
    double twice = 0;
    _gfortran_random_r4(&single);
    _gfortran_random_r8(&twice);
    same = same && single == ours.next<float>() && twice == ours.next<double>();
  }
  same = same && std::ranges::equal(getState().state, ours.state);
  putState(before);
  return same;
}

} // namespace

bool RandomStream::open() {
  static const bool known = isKnownGenerator();
  if (known) generator_ = getState();
  return known;
}

void RandomStream::close() const { putState(generator_); }

Generator RandomStream::take(Index draws) {
  const Generator first = generator_;
  generator_ = advanced(first, draws);
  return first;
}

} // namespace f90cuda
