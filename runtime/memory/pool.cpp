#include "memory/pool.h"

#include "support/thresholds.h"

namespace f90cuda::runtime {

MemoryBlock Pool::take(std::size_t bytes) {
  if (bytes > std::min<std::size_t>(target_.capacity(), PTRDIFF_MAX)) return {};
  bytes = roundUp(std::max<std::size_t>(bytes, 1), Target::alignment);
  MemoryBlock block = reuse(bytes);
  if (!block) block = allocate(bytes);
  if (!block) return {};
  usedBytes_ += block.bytes;
  peakBytes_ = std::max(peakBytes_, usedBytes_);
  target_.markUndefined(spanAt(block.memory, block.bytes));
  return block;
}

void Pool::give(MemoryBlock block) {
  usedBytes_ -= block.bytes;
  cachedBytes_ += block.bytes;
  // After the blocks of its size, where many equal ones need not be moved.
  cached_.insert(firstOfAtLeast(block.bytes + 1), block);
}

std::vector<MemoryBlock>::iterator Pool::firstOfAtLeast(std::size_t bytes) {
  return std::partition_point(cached_.begin(), cached_.end(),
                              [=](MemoryBlock block) { return block.bytes < bytes; });
}

MemoryBlock Pool::reuse(std::size_t bytes) {
  const auto fit = firstOfAtLeast(bytes);
  if (fit == cached_.end() || fit->bytes > bytes + bytes / 4) return {};
  const auto newest = firstOfAtLeast(fit->bytes + 1) - 1;
  const MemoryBlock block = *newest;
  cached_.erase(newest);
  cachedBytes_ -= block.bytes;
  return block;
}

MemoryBlock Pool::allocate(std::size_t bytes) {
  if (cachedBytes_ > peakBytes_ + threshold::cachedBytesOverPeak) trim();
  void *memory = target_.allocate(bytes);
  if (!memory && !cached_.empty()) {
    trim();
    memory = target_.allocate(bytes);
  }
  return {memory, bytes};
}

void Pool::trim(std::size_t keptBytes) {
  while (cachedBytes_ > keptBytes) {
    const MemoryBlock block = cached_.back();
    cached_.pop_back();
    cachedBytes_ -= block.bytes;
    target_.release(block.memory, block.bytes);
  }
}

} // namespace f90cuda::runtime
