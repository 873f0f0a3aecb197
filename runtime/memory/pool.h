// Keeps a target's freed blocks for reuse, because asking the driver is slow and waits for the device.
#pragma once

#include "targets/target.h"

#include <vector>

namespace f90cuda::runtime {

struct MemoryBlock {
  void *memory = nullptr;
  std::size_t bytes = 0;
  explicit operator bool() const { return memory != nullptr; }
};

/// A block may be given back while kernels still use it: its next user comes after them in the stream.
class Pool {
public:
  explicit Pool(Target &target) : target_(target) {}
  Pool(const Pool &) = delete;
  Pool &operator=(const Pool &) = delete;
  ~Pool() { trim(); }

  /// At least `bytes`, with undefined contents, or no block.
  MemoryBlock take(std::size_t bytes);
  void give(MemoryBlock block);
  /// Hands cached blocks back to the target, largest first, until they hold no more than `keptBytes`.
  void trim(std::size_t keptBytes = 0);
  std::size_t cachedBytes() const { return cachedBytes_; }

private:
  std::vector<MemoryBlock>::iterator firstOfAtLeast(std::size_t bytes);
  MemoryBlock reuse(std::size_t bytes);
  MemoryBlock allocate(std::size_t bytes);

  Target &target_;
  std::vector<MemoryBlock> cached_; ///< By size.
  std::size_t cachedBytes_ = 0;
  std::size_t usedBytes_ = 0;
  std::size_t peakBytes_ = 0;
};

} // namespace f90cuda::runtime
