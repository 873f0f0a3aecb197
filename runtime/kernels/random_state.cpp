// Borrows the initial thread's generator from libgfortran. RANDOM_SEED could put a state back, but would also
// reseed the streams of all threads that have yet to draw. So the state is changed where it lies.
#include "f90cuda/random.h"
#include "support/background_thread.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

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

/// What libgfortran keeps for each thread, under a key of the thread library.
struct ThreadState {
  bool isSeeded;
  Generator generator;
};

/// For a new thread, where the key is the only one that gets a value from RANDOM_SEED(SIZE=).
void *findKey(void *result) {
  // An allocator may have keys too.
  void *volatile block = std::calloc(1, sizeof(ThreadState));
  std::free(block);
  std::array<bool, PTHREAD_KEYS_MAX> wasSet{};
  for (pthread_key_t key = 0; key < wasSet.size(); ++key) wasSet[key] = pthread_getspecific(key) != nullptr;
  int size = 0;
  _gfortran_random_seed_i4(&size, nullptr, nullptr);
  int found = 0;
  for (pthread_key_t key = 0; key < wasSet.size(); ++key)
    if (!wasSet[key] && pthread_getspecific(key) != nullptr) {
      *static_cast<pthread_key_t *>(result) = key;
      ++found;
    }
  return found == 1 && size == std::tuple_size_v<Seed> ? result : nullptr;
}

/// Compares a few of libgfortran's draws with ours, and undoes them.
bool drawsAsWeDo(Generator &theirs) {
  const Generator before = theirs;
  Generator ours = before;
  bool same = true;
  for (int round = 0; round < 8; ++round) {
    float single = 0;
    double twice = 0;
    _gfortran_random_r4(&single);
    _gfortran_random_r8(&twice);
    same = same && single == ours.next<float>() && twice == ours.next<double>();
  }
  same = same && std::ranges::equal(theirs.state, ours.state);
  theirs = before;
  return same;
}

/// Null if libgfortran is absent, or is not as expected.
ThreadState *findState() {
  if (_gfortran_random_seed_i4 == nullptr || _gfortran_random_r4 == nullptr || _gfortran_random_r8 == nullptr)
    return nullptr;
  pthread_key_t key = 0;
  void *found = nullptr;
  if (const std::optional<pthread_t> thread = runtime::startThread(findKey, &key))
    pthread_join(*thread, &found);
  if (!found) return nullptr;
  const Generator expected = getState();
  auto *state = static_cast<ThreadState *>(pthread_getspecific(key));
  return state && std::ranges::equal(state->generator.state, expected.state) && drawsAsWeDo(state->generator)
             ? state
             : nullptr;
}

ThreadState *initialThreadState() {
  static ThreadState *const state = findState();
  return state;
}

} // namespace

bool RandomStream::open() {
  if (!initialThreadState()) return false;
  generator_ = getState();
  return true;
}

void RandomStream::close() const { initialThreadState()->generator = generator_; }

Generator RandomStream::take(Index draws) {
  const Generator first = generator_;
  generator_ = advanced(first, draws);
  return first;
}

} // namespace f90cuda
