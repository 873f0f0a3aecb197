#include "targets/gpu_staging.h"

#include "targets/threads.h"

namespace f90cuda::runtime {

cuda::Result GpuStaging::start() {
  void *memory = nullptr;
  cuda::Result result = queue_.driver.memHostAlloc(&memory, bufferCount * bufferBytes, 0);
  for (std::size_t i = 0; i < bufferCount && result == cuda::success; ++i) {
    buffers_[i].memory = static_cast<char *>(memory) + i * bufferBytes;
    result = queue_.driver.eventCreate(&buffers_[i].done, cuda::eventDisableTiming);
  }
  return result;
}

void GpuStaging::markInFlight(const Buffer &buffer) {
  queue_.check(queue_.driver.eventRecord(buffer.done, cuda::defaultStream), "copying");
}

void GpuStaging::waitFor(const Buffer &buffer) {
  queue_.check(queue_.driver.eventSynchronize(buffer.done), "copying");
}

void GpuStaging::upload(void *to, const void *from, std::size_t bytes) {
  queue_.markBusy();
  for (std::size_t offset = 0; offset < bytes;) {
    const std::size_t count = std::min(bufferBytes, bytes - offset);
    if (filledBytes_ + count > bufferBytes) {
      markInFlight(buffers_[filling_]);
      filling_ = (filling_ + 1) % bufferCount;
      filledBytes_ = 0;
      waitFor(buffers_[filling_]);
    }
    char *staged = buffers_[filling_].memory + filledBytes_;
    copyWithThreads(staged, static_cast<const char *>(from) + offset, count);
    queue_.check(
        queue_.driver.memcpyHtoDAsync(static_cast<char *>(to) + offset, staged, count, cuda::defaultStream),
        "copying to the GPU");
    filledBytes_ += roundUp(count, 64);
    offset += count;
  }
}

void GpuStaging::download(void *to, const void *from, std::size_t bytes) {
  // Uploads that still need the buffers are ahead of these copies in the stream.
  const std::size_t chunks = roundUp(bytes, bufferBytes) / bufferBytes;
  const auto sizeOfChunk = [&](std::size_t chunk) {
    return std::min(bufferBytes, bytes - chunk * bufferBytes);
  };
  queue_.markBusy();
  for (std::size_t drained = 0, requested = 0; drained < chunks; ++drained) {
    for (; requested < std::min(chunks, drained + bufferCount); ++requested) {
      const Buffer &buffer = buffers_[requested % bufferCount];
      const char *source = static_cast<const char *>(from) + requested * bufferBytes;
      queue_.check(
          queue_.driver.memcpyDtoHAsync(buffer.memory, source, sizeOfChunk(requested), cuda::defaultStream),
          "copying from the GPU");
      if (requested + 1 < chunks) markInFlight(buffer);
    }
    const Buffer &buffer = buffers_[drained % bufferCount];
    if (drained + 1 < chunks)
      waitFor(buffer);
    else
      queue_.wait();
    copyWithThreads(static_cast<char *>(to) + drained * bufferBytes, buffer.memory, sizeOfChunk(drained),
                    chunks > 2);
  }
  if (chunks != 0) filledBytes_ = 0;
}

} // namespace f90cuda::runtime
