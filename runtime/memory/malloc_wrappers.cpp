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

[[gnu::always_inline]] inline bool tracksAll() {
  return std::atomic_ref(f90cuda1_tracking).load(std::memory_order_relaxed) != 0;
}

/// The blocks that are known before a device is in use: the large ones, and the first small ones. A program's
/// grid spacings and tables are among those, and a region that needs one could otherwise never follow its
/// large arrays to a device.
class EarlyBlocks {
public:
  bool wanted(std::size_t bytes) const { return bytes >= leastBytes_.load(std::memory_order_relaxed); }
  bool mayHold(const void *block) { return slotOf(block).load(std::memory_order_relaxed) != 0; }
  void add(const void *block, std::size_t bytes) {
    if (bytes < ObjectTable::alwaysKnownBytes && ++smallBlocks_ == mostSmallBlocks)
      leastBytes_ = ObjectTable::alwaysKnownBytes;
    ++slotOf(block);
  }
  void remove(const void *block) { --slotOf(block); }

private:
  static constexpr int mostSmallBlocks = 512;
  static constexpr int slotBits = 13;
  std::atomic<std::uint32_t> &slotOf(const void *block) {
    constexpr std::uint32_t goldenRatio = 0x9e3779b9;
    return counts_[static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(block)) * goldenRatio >>
                   (32 - slotBits)];
  }

  std::atomic<std::size_t> leastBytes_ = 128;
  int smallBlocks_ = 0;
  std::atomic<std::uint32_t> counts_[1 << slotBits] = {};
};

constinit EarlyBlocks early;

void *born(void *block, std::size_t bytes) {
  if (!block || !(tracksAll() || early.wanted(bytes)) || Lock::held()) return block;
  const Lock lock;
  if (!tracksAll()) early.add(block, bytes);
  try {
    knownObjects().allocated(spanAt(block, bytes));
  } catch (const std::bad_alloc &) {
    // The block stays unknown, which is safe, and the program hears of it from its next malloc.
    errno = ENOMEM;
  }
  return block;
}

/// The allocator is asked for the size, because a shared library's blocks are not known, yet may be mirrored.
void dying(void *block, Access access) {
  if (!block || !(tracksAll() || early.mayHold(block)) || Lock::held()) return;
  const Span span = spanAt(block, malloc_usable_size(block));
  locked([&] {
    const Object *object = knownObjects().holding(span.begin);
    if (!tracksAll() && object && object->span.begin == span.begin) early.remove(block);
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(span, access);
    knownObjects().remove(span);
    loans().storageDies(span);
  });
}

// Out of line, so that a block that is not known costs two tests and a jump.
[[gnu::noinline]] void *allocateKnown(std::size_t bytes) { return born(__real_malloc(bytes), bytes); }

[[gnu::noinline]] void freeKnown(void *block) {
  dying(block, Access::Overwrite);
  __real_free(block);
}

} // namespace

extern "C" {

void *__wrap_malloc(std::size_t bytes) {
  return tracksAll() || early.wanted(bytes) ? allocateKnown(bytes) : __real_malloc(bytes);
}

void *__wrap_calloc(std::size_t count, std::size_t size) {
  return born(__real_calloc(count, size), count * size);
}

void *__wrap_realloc(void *block, std::size_t bytes) {
  dying(block, Access::Write);
  return born(__real_realloc(block, bytes), bytes);
}

void __wrap_free(void *block) { tracksAll() || early.mayHold(block) ? freeKnown(block) : __real_free(block); }
}
// NOLINTEND(bugprone-reserved-identifier)
