// What `-Wl,--wrap=malloc` and its like make a program call. Nothing else refers to this file, so a program
// that is linked without those options does not get it.
#include "f90cuda/notices.h"
#include "memory/loans.h"
#include "runtime.h"
#include "support/lock.h"

#include <cerrno>
#include <malloc.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {
void *__real_malloc(std::size_t bytes);
void *__real_calloc(std::size_t count, std::size_t size);
void *__real_realloc(void *block, std::size_t bytes);
void __real_free(void *block);
}

namespace {

using f90cuda::Span;
using namespace f90cuda::runtime;

/// All that a program's small blocks cost while no device is in use.
[[gnu::always_inline]] inline bool ignored(std::size_t bytes) {
  return std::atomic_ref(f90cuda1_tracking).load(std::memory_order_relaxed) == 0 &&
         bytes < ObjectTable::alwaysKnownBytes;
}

/// A program's first small blocks are known too, because its grid spacings and tables are among them, and a
/// region that needs one of those could otherwise never follow its large arrays to a device.
class EarlyBlocks {
public:
  bool wanted(std::size_t bytes) const {
    return bytes >= leastBytes && taken_.load(std::memory_order_relaxed) < mostBlocks;
  }
  bool mayHold(const void *block) { return slotOf(block).load(std::memory_order_relaxed) != 0; }
  void add(const void *block) {
    ++taken_;
    ++slotOf(block);
  }
  void remove(const void *block) { --slotOf(block); }

private:
  static constexpr std::size_t leastBytes = 128;
  static constexpr int mostBlocks = 512;
  static constexpr std::size_t slots = 8191;
  std::atomic<std::uint16_t> &slotOf(const void *block) {
    return counts_[reinterpret_cast<std::uintptr_t>(block) / 16 % slots];
  }

  std::atomic<int> taken_ = 0;
  std::atomic<std::uint16_t> counts_[slots] = {};
};

constinit EarlyBlocks early;

void *born(void *block, std::size_t bytes) {
  if (!block || (ignored(bytes) && !early.wanted(bytes)) || Lock::held()) return block;
  if (ignored(bytes)) early.add(block);
  const Lock lock;
  try {
    knownObjects().allocated(spanAt(block, bytes));
  } catch (const std::bad_alloc &) {
    errno =
        ENOMEM; // The block stays unknown, which is safe, and the program hears of it from its next malloc.
  }
  return block;
}

/// The allocator is asked for the size, because a shared library's blocks are not known, yet may be mirrored.
void dying(void *block, Access access) {
  if (!block) return;
  const Span span = spanAt(block, malloc_usable_size(block));
  if ((ignored(sizeOf(span)) && !early.mayHold(block)) || Lock::held()) return;
  locked([&] {
    if (ignored(sizeOf(span)) && knownObjects().holding(span.begin)) early.remove(block);
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(span, access);
    knownObjects().remove(span);
    loans().storageDies(span);
  });
}

} // namespace

extern "C" {

void *__wrap_malloc(std::size_t bytes) {
  return ignored(bytes) && !early.wanted(bytes) ? __real_malloc(bytes) : born(__real_malloc(bytes), bytes);
}

void *__wrap_calloc(std::size_t count, std::size_t size) {
  return born(__real_calloc(count, size), count * size);
}

void *__wrap_realloc(void *block, std::size_t bytes) {
  dying(block, Access::Write);
  return born(__real_realloc(block, bytes), bytes);
}

void __wrap_free(void *block) {
  if (!ignored(malloc_usable_size(block)) || early.mayHold(block)) dying(block, Access::Overwrite);
  __real_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier)
