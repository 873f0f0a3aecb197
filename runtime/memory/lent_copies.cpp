#include "memory/lent_copies.h"

#include "memory/loans.h"

#include <cstring>

namespace f90cuda::runtime {
namespace {

/// Never stores a byte that is the same in `before` and `after`, not even with the value that it has.
void storeChanges(volatile char *to, const char *before, const char *after, std::size_t bytes) {
  constexpr std::size_t blockBytes = 64;
  for (std::size_t block = 0; block < bytes; block += blockBytes) {
    const std::size_t end = std::min(bytes, block + blockBytes);
    if (std::memcmp(before + block, after + block, end - block) == 0) continue;
    for (std::size_t i = block; i < end; ++i)
      if (before[i] != after[i]) to[i] = after[i];
  }
}

} // namespace

void LentCopies::send(Footprints footprints, Tracker &tracker) {
  if (loans().empty()) return;
  for (const Footprint *footprint : footprints) {
    if (!needsMirror(*footprint)) continue;
    loans().collect(footprint->writes, true, written_);
    loans().collect(hullOf(*footprint), false, all_);
  }
  for (const Span span : written_.spans()) {
    all_.add(span);
    const auto *first = static_cast<const char *>(pointerTo(span.begin));
    sent_.insert(sent_.end(), first, first + sizeOf(span));
    tracker.uploadFrom(&sent_[sent_.size() - sizeOf(span)], span);
  }
}

void LentCopies::mergeChanges(Tracker &tracker) {
  std::vector<char> now;
  const char *before = sent_.data();
  for (const Span span : written_.spans()) {
    now.resize(sizeOf(span));
    tracker.downloadTo(now.data(), span);
    storeChanges(static_cast<char *>(pointerTo(span.begin)), before, now.data(), now.size());
    before += now.size();
  }
}

void LentCopies::drop(Tracker &tracker) {
  if (all_.empty()) return;
  for (const Span span : all_.spans()) tracker.hostAccess(span, Access::Overwrite);
  *this = {};
}

} // namespace f90cuda::runtime
