// The memory of a place where regions run.
#pragma once

#include "support/span.h"

namespace f90cuda::runtime {

/// Operations take effect in the order of their calls, and in order with kernels.
class Target {
public:
  static constexpr std::size_t alignment = 256;

  Target() = default;
  Target(const Target &) = delete;
  Target &operator=(const Target &) = delete;
  virtual ~Target() = default;

  /// The most that could ever be allocated.
  virtual std::size_t capacity() const = 0;
  /// `bytes` is a multiple of the alignment. Null if there is no room.
  virtual void *allocate(std::size_t bytes) = 0;
  virtual void release(void *block, std::size_t bytes) = 0;

  /// The host's side of these two copies is finished when they return.
  virtual void upload(void *to, const void *from, std::size_t bytes) = 0;
  virtual void download(void *to, const void *from, std::size_t bytes) = 0;
  virtual void copy(void *to, const void *from, std::size_t bytes) = 0;
  virtual void zero(void *to, std::size_t bytes) = 0;

  virtual bool busy() const { return false; }
  virtual void wait() {}

  /// Says that nothing may read these bytes, of the target's or the host's, before it writes them.
  virtual void markUndefined(Span /*bytes*/) {}
};

} // namespace f90cuda::runtime
