// What `-Wl,--wrap=malloc` and its like make a program call. Nothing else refers to this file, so a program
// that is linked without those options does not get it.
#include "entry/host_calls.h"
#include "entry/runtime.h"
#include "f90cuda/abi/notices.h"
#include "memory/heap_blocks.h"
#include "memory/loans.h"
#include "support/addresses.h"
#include "support/lock.h"

#include <cerrno>
#include <dlfcn.h>
#include <malloc.h>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {
void *__real_malloc(std::size_t bytes);
void *__real_calloc(std::size_t count, std::size_t size);
void *__real_realloc(void *block, std::size_t bytes);
void __real_free(void *block);
}

// The profile knows the runtime's functions by this name.
namespace f90cuda::runtime {
namespace {

[[gnu::always_inline]] inline bool tracksAll() {
  return std::atomic_ref(f90cuda2_tracking).load(std::memory_order_relaxed) != 0;
}

/// The blocks that are known before a device is in use: the large ones, and the first small ones. A program's
/// grid spacings and tables are among those, and a region that needs one could otherwise never follow its
/// large arrays to a device.
class EarlyBlocks {
public:
  bool wanted(std::size_t bytes) const { return bytes >= leastBytes_.load(std::memory_order_relaxed); }
  void add(std::size_t bytes) {
    if (bytes < ObjectTable::alwaysKnownBytes && ++smallBlocks_ == mostSmallBlocks)
      leastBytes_ = ObjectTable::alwaysKnownBytes;
  }
  void wantNone() { leastBytes_ = SIZE_MAX; }

private:
  static constexpr int mostSmallBlocks = 512;
  std::atomic<std::size_t> leastBytes_ = 128;
  int smallBlocks_ = 0;
};

constinit EarlyBlocks early;
using Free = void(void *);
/// Passes over our own `free`, below, which has nothing to add to the wrapper.
constinit Free *freeUnseen = __real_free;

void *recordAllocation(void *block, std::size_t bytes) {
  if (tracksAll() && !Lock::held()) countHostCall(2 * lockingCall); // for its end too
  if (!block || !(tracksAll() || early.wanted(bytes)) || Lock::held()) return block;
  const Lock lock;
  if (!tracksAll()) early.add(bytes);
  try {
    knownObjects().allocated(spanAt(block, bytes));
  } catch (const std::bad_alloc &) {
    // The block stays unknown, which is safe, and the program hears of it from its next malloc.
    errno = ENOMEM;
  }
  return block;
}

/// The allocator is asked for the size, because a shared library's blocks are not known, yet may be mirrored.
void recordRelease(void *block, HostUse access) {
  if (!block || Lock::held() || !(tracksAll() || HeapBlocks::contains(addressOf(block)))) return;
  const Span span = spanAt(block, malloc_usable_size(block));
  locked([&] {
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(span, access);
    knownObjects().remove(span);
    HeapBlocks::remove(span.begin);
    loans().storageDies(span);
  });
}

// Out of line, so that a block that is not known costs two tests and a jump.
[[gnu::noinline]] void *allocateKnown(std::size_t bytes) {
  constexpr std::size_t leastIsolatedBytes = 256;
  const bool isolates = HeapBlocks::wantOwnPages && bytes >= leastIsolatedBytes && !Lock::held();
  return recordAllocation(isolates ? pvalloc(bytes) : __real_malloc(bytes), bytes);
}

[[gnu::noinline]] void freeKnown(void *block) {
  recordRelease(block, HostUse::Overwrite);
  freeUnseen(block);
}

/// The allocator's own routine. Null while it is being looked up, which may itself free memory.
template <class Routine> Routine *next(std::atomic<Routine *> &known, const char *name) {
  static constinit thread_local bool isLooking = false;
  if (!known.load(std::memory_order_relaxed) && !std::exchange(isLooking, true)) {
    known = reinterpret_cast<Routine *>(dlsym(RTLD_NEXT, name));
    isLooking = false;
  }
  return known.load(std::memory_order_relaxed);
}

constinit std::atomic<Free *> nextFree = nullptr;
constinit std::atomic<void *(*)(void *, std::size_t)> nextRealloc = nullptr;

} // namespace
} // namespace f90cuda::runtime

using namespace f90cuda::runtime;

extern "C" {

// The wrappers do not reach shared libraries, which may free the program's blocks too. These two do. They
// are weak, and give way to the allocator in a static link. A sanitizer needs its own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static void freeForLibrary(void *block) noexcept {
  HeapBlocks::remove(addressOf(block));
  if (auto *routine = next(nextFree, "free")) routine(block);
}
[[gnu::weak, gnu::alias("freeForLibrary")]] void free(void *block) noexcept;

[[gnu::weak]] void *realloc(void *block, std::size_t bytes) noexcept {
  HeapBlocks::remove(addressOf(block));
  auto *routine = next(nextRealloc, "realloc");
  return routine ? routine(block, bytes) : nullptr;
}

[[gnu::constructor(101)]] static void findWhoSeesFrees() {
  const void *inForce = dlsym(RTLD_DEFAULT, "free");
  // Not left to the first call, which may come from dlerror: dlsym would free the message being built.
  if (inForce) next(nextRealloc, "realloc");
  if (inForce == reinterpret_cast<void *>(freeForLibrary)) freeUnseen = next(nextFree, "free");
  // A static program has only the wrappers. The shared runtime stands aside for a program's own copy.
  if (!inForce || inForce == reinterpret_cast<void *>(freeForLibrary) ||
      segmentOf(&early).file != segmentOf(reinterpret_cast<void *>(&HeapBlocks::seesAllFrees)).file)
    return;
  early.wantNone();
  HeapBlocks::seesAllFrees = false;
}
#endif

void *__wrap_malloc(std::size_t bytes) {
  return tracksAll() || early.wanted(bytes) ? allocateKnown(bytes) : __real_malloc(bytes);
}

void *__wrap_calloc(std::size_t count, std::size_t size) {
  return recordAllocation(__real_calloc(count, size), count * size);
}

void *__wrap_realloc(void *block, std::size_t bytes) {
  recordRelease(block, HostUse::Write);
  return recordAllocation(__real_realloc(block, bytes), bytes);
}

void __wrap_free(void *block) {
  tracksAll() || HeapBlocks::mayContain(addressOf(block)) ? freeKnown(block) : freeUnseen(block);
}
}
// NOLINTEND(bugprone-reserved-identifier)
