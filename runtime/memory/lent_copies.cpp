#include "memory/lent_copies.h"

#include "memory/loans.h"
#include "memory/snapshots.h"

namespace f90cuda::runtime {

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
  for (const Span span : all_.spans()) tracker.hostAccess(span, HostUse::Overwrite);
  *this = {};
}

} // namespace f90cuda::runtime
