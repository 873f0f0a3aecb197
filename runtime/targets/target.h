// The memory of a place where regions run.
#pragma once

#include "support/span.h"

#include <span>

namespace f90cuda::runtime {

/// Operations take effect in the order of their calls, and in order with kernels.
class Target {
public:
  static constexpr std::size_t alignment = 256;
  // The limits for one packed copy.
  static constexpr std::size_t mostPieces = 256 * kibibyte;
  static constexpr std::size_t mostPackedBytes = 8 * mebibyte;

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

  /// These two copy pieces that lie end to end in `packed`. `shift` leads from the addresses in `pieces`,
  /// which are the host's, to the target's.
  virtual void uploadPieces(std::span<const Span> pieces, std::intptr_t shift, const char *packed) {
    for (const Span piece : pieces) {
      upload(pointerTo(piece.begin + shift), packed, sizeOf(piece));
      packed += sizeOf(piece);
    }
  }
  virtual void downloadPieces(std::span<const Span> pieces, std::intptr_t shift, char *packed) {
    for (const Span piece : pieces) {
      download(packed, pointerTo(piece.begin + shift), sizeOf(piece));
      packed += sizeOf(piece);
    }
  }

  virtual bool busy() const { return false; }
  virtual void wait() {}

  /// Says that nothing may read these bytes, of the target's or the host's, before it writes them.
  virtual void markUndefined(Span /*bytes*/) {}
  /// For the profile: the next copy goes through a buffer, in place of these bytes of the host.
  virtual void bufferStandsFor(Span /*bytes*/) {}
};

} // namespace f90cuda::runtime
