#include "targets/sim.h"

#include <cstring>

namespace f90cuda::runtime {

void *SimTarget::allocate(std::size_t bytes) {
  void *block = bytes <= capacity_ - used_ ? CpuTarget::allocate(bytes) : nullptr;
  if (block) used_ += bytes;
  return block;
}

void SimTarget::release(void *block, std::size_t bytes) {
  used_ -= bytes;
  CpuTarget::release(block, bytes);
}

void SimTarget::markUndefined(Span bytes) {
  constexpr std::size_t blockBytes = 256;
  std::uint32_t pattern[blockBytes / sizeof poison];
  std::fill_n(pattern, blockBytes / sizeof poison, poison);
  // The pattern follows the addresses, so every aligned element is poisoned whole.
  for (Address next = bytes.begin; next < bytes.end;) {
    const std::size_t offset = next % blockBytes;
    const std::size_t count = std::min(blockBytes - offset, bytes.end - next);
    std::memcpy(pointerTo(next), reinterpret_cast<const char *>(pattern) + offset, count);
    next += count;
  }
}

} // namespace f90cuda::runtime
