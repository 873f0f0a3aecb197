// Copies between the program's pageable memory and the GPU, through a ring of pinned buffers.
#pragma once

#include "support/thresholds.h"
#include "targets/gpu_queue.h"

#include <array>

namespace f90cuda::runtime {

/// Threads fill or drain one buffer while the bus moves another. Small uploads share a buffer, so an upload
/// waits for the device only when the whole ring is in flight.
class GpuStaging {
public:
  explicit GpuStaging(GpuQueue &queue) : queue_(queue) {}

  cuda::Result start();
  void upload(void *to, const void *from, std::size_t bytes);
  void download(void *to, const void *from, std::size_t bytes);

private:
  static constexpr std::size_t bufferBytes = threshold::stagingBufferBytes;
  static constexpr std::size_t bufferCount = threshold::stagingBuffers;

  struct Buffer {
    char *memory = nullptr;
    cuda::Event done = nullptr; ///< Follows its last copy.
  };

  void markInFlight(const Buffer &buffer);
  void waitFor(const Buffer &buffer);

  GpuQueue &queue_;
  std::array<Buffer, bufferCount> buffers_;
  std::size_t filling_ = 0;
  std::size_t filledBytes_ = 0;
};

} // namespace f90cuda::runtime
