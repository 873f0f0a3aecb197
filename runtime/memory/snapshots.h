// Foreign code may leave an MPI receive open, into the ghost cells of an array that regions go on writing
// around. Where that could be so, what was uploaded is remembered, and a download stores only what differs.
#pragma once

#include "memory/byte_sets.h"
#include "support/traffic.h"
#include "targets/target.h"

#include <map>
#include <memory>

namespace f90cuda::runtime {

/// Never stores a byte that is the same in `before` and `after`, not even with the value that it has.
void storeChanges(void *to, const char *before, const char *after, std::size_t bytes);

class Snapshots {
public:
  /// The program has ASYNCHRONOUS variables, into which any foreign code may leave a transfer open.
  static constinit inline bool hasAsynchronousData = false;

  /// While nothing is resident: finds out whether the process has foreign code that may do that.
  void reconsider();

  // `shift` leads from the host's addresses to the device's.
  Traffic upload(Target &device, Pieces pieces, std::intptr_t shift);
  Traffic download(Target &device, Pieces pieces, std::intptr_t shift);
  /// The device's copy no longer counts.
  void drop(Pieces pieces);

  bool touches(Span span) const { return kept_.touches(span); }
  template <class Visit> void forEachOutside(Span span, Visit visit) const {
    kept_.forEachOutside(span, visit);
  }

private:
  static constexpr std::size_t chunkBytes = 16 * mebibyte;

  /// Visits each part of `span` that lies in one chunk, with its place there.
  template <class Visit> void forEachChunk(Span span, Visit visit);
  void uploadOne(Target &device, Span span, std::intptr_t shift);
  void uploadPacked(Target &device, Pieces batch, std::intptr_t shift);
  void downloadOne(Target &device, Span span, std::intptr_t shift);
  void downloadPacked(Target &device, Pieces batch, std::intptr_t shift);
  /// Puts on the host what has come from the device.
  void store(Span span, const char *values);
  char *buffer(std::size_t bytes);

  bool wanted_ = false;
  IntervalSet kept_;
  std::map<Address, std::unique_ptr<char[]>> chunks_; ///< By the aligned address that each stands for.
  std::vector<char> buffer_;
};

} // namespace f90cuda::runtime
