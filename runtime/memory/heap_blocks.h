// The addresses of the heap blocks that the runtime knows. Any thread may use these without the lock: a
// thread of the GPU's driver frees memory while the thread that holds the lock waits for it.
#pragma once

#include "support/span.h"

#include <atomic>

namespace f90cuda::runtime {

/// A set of limited size. A block that does not fit stays unknown, which is safe.
class HeapBlocks {
public:
  /// False if the allocator comes before the runtime in the search for symbols, as in a program that only
  /// loads a translated library. A block is then known only until foreign code runs.
  static constinit inline bool seesAllFrees = true;
  /// For F90CUDA_VERIFY, which protects pages.
  static constinit inline bool wantOwnPages = false;

  /// A large block takes the place of a small one if need be. Needs the lock.
  static bool add(Address block, bool isLarge) {
    const std::size_t bucket = bucketOf(block);
    if (contains(block)) return true;
    for (std::atomic<Address> &slot : slots_[bucket])
      if (slot.load(relaxed) == 0) {
        ++counts_[bucket];
        slot = isLarge ? block : block | smallBit;
        return true;
      }
    for (std::atomic<Address> &slot : slots_[bucket])
      if (Address old = slot.load(relaxed);
          isLarge && (old & smallBit) && slot.compare_exchange_strong(old, block))
        return true;
    return false;
  }

  static bool mayContain(Address block) { return counts_[bucketOf(block)].load(relaxed) != 0; }
  static bool contains(Address block) { return mayContain(block) && slotOf(block); }

  static void remove(Address block) {
    std::atomic<Address> *slot = mayContain(block) ? slotOf(block) : nullptr;
    Address old = slot ? slot->load(relaxed) : 0;
    if (slot && (old & ~smallBit) == block && slot->compare_exchange_strong(old, 0))
      --counts_[bucketOf(block)];
  }

private:
  static constexpr auto relaxed = std::memory_order_relaxed;
  static constexpr Address smallBit = 1;
  static constexpr int bucketBits = 13;

  static std::size_t bucketOf(Address block) {
    constexpr std::uint32_t goldenRatio = 0x9e3779b9;
    return static_cast<std::uint32_t>(block) * goldenRatio >> (32 - bucketBits);
  }
  static std::atomic<Address> *slotOf(Address block) {
    for (std::atomic<Address> &slot : slots_[bucketOf(block)])
      if (block != 0 && (slot.load(relaxed) & ~smallBit) == block) return &slot;
    return nullptr;
  }

  static constinit inline std::atomic<std::uint8_t> counts_[1 << bucketBits] = {};
  static constinit inline std::atomic<Address> slots_[1 << bucketBits][8] = {};
};

} // namespace f90cuda::runtime
