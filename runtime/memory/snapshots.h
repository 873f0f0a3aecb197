// Foreign code may leave an MPI receive open, into the ghost cells of an array that regions go on writing
// around. Where that could be so, what was uploaded is remembered, and a download stores only what differs.
#pragma once

#include "support/interval_set.h"
#include "targets/target.h"

#include <map>
#include <memory>

namespace f90cuda::runtime {

/// Never stores a byte that is the same in `before` and `after`, not even with the value that it has.
void storeChanges(void *to, const char *before, const char *after, std::size_t bytes);

class Snapshots {
public:
  /// While nothing is resident: finds out whether the process has both MPI and foreign code.
  void reconsider();

  // `shift` leads from the host's addresses to the device's.
  void upload(Target &device, Span span, std::intptr_t shift);
  void download(Target &device, Span span, std::intptr_t shift);
  /// The device's copy no longer counts.
  void drop(Span span);

  bool touches(Span span) const { return kept_.touches(span); }
  template <class Visit> void forEachOutside(Span span, Visit visit) const {
    kept_.forEachOutside(span, visit);
  }

private:
  static constexpr std::size_t chunkBytes = 16 * mebibyte;

  /// Visits each part of `span` that lies in one chunk, with its place there.
  template <class Visit> void forEachChunk(Span span, Visit visit);

  bool wanted_ = false;
  IntervalSet kept_;
  std::map<Address, std::unique_ptr<char[]>> chunks_; ///< By the aligned address that each stands for.
  std::vector<char> arrived_;
};

} // namespace f90cuda::runtime
