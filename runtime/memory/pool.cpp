#include "memory/pool.h"

#include "support/thresholds.h"

namespace f90cuda::runtime {

Block Pool::take(std::size_t bytes) {
  if (bytes > std::min<std::size_t>(target_.capacity(), PTRDIFF_MAX)) return {};
  bytes = roundUp(std::max<std::size_t>(bytes, 1), Target::alignment);
  Block block = reuse(bytes);
  if (!block) block = allocate(bytes);
  if (!block) return {};
  usedBytes_ += block.bytes;
  peakBytes_ = std::max(peakBytes_, usedBytes_);
  target_.markUndefined(spanAt(block.memory, block.bytes));
  return block;
}

void Pool::give(Block block) {
  usedBytes_ -= block.bytes;
  spareBytes_ += block.bytes;
  // After the blocks of its size, where many equal ones need not be moved.
  spare_.insert(firstOfAtLeast(block.bytes + 1), block);
}

std::vector<Block>::iterator Pool::firstOfAtLeast(std::size_t bytes) {
  return std::partition_point(spare_.begin(), spare_.end(), [=](Block block) { return block.bytes < bytes; });
}

Block Pool::reuse(std::size_t bytes) {
  const auto fit = firstOfAtLeast(bytes);
  if (fit == spare_.end() || fit->bytes > bytes + bytes / 4) return {};
  const auto newest = firstOfAtLeast(fit->bytes + 1) - 1;
  const Block block = *newest;
  spare_.erase(newest);
  spareBytes_ -= block.bytes;
  return block;
}

Block Pool::allocate(std::size_t bytes) {
  if (spareBytes_ > peakBytes_ + threshold::spareBytesOverPeak) trim();
  void *memory = target_.allocate(bytes);
  if (!memory && !spare_.empty()) {
    trim();
    memory = target_.allocate(bytes);
  }
  return {memory, bytes};
}

void Pool::trim(std::size_t keptBytes) {
  while (spareBytes_ > keptBytes) {
    const Block block = spare_.back();
    spare_.pop_back();
    spareBytes_ -= block.bytes;
    target_.release(block.memory, block.bytes);
  }
}

} // namespace f90cuda::runtime
