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
  if (written_.empty()) return;
  addAll(all_, written_.spans());
  for (const Span span : written_.spans()) {
    const auto *first = static_cast<const char *>(pointerTo(span.begin));
    sent_.insert(sent_.end(), first, first + sizeOf(span));
  }
  tracker.uploadFrom(sent_.data(), written_.spans());
}

void LentCopies::mergeChanges(Tracker &tracker) {
  if (written_.empty()) return;
  std::vector<char> now(sent_.size());
  tracker.downloadTo(now.data(), written_.spans());
  std::size_t offset = 0;
  for (const Span span : written_.spans()) {
    storeChanges(pointerTo(span.begin), &sent_[offset], &now[offset], sizeOf(span));
    offset += sizeOf(span);
  }
}

void LentCopies::drop(Tracker &tracker) {
  if (all_.empty()) return;
  tracker.hostAccess(all_.spans(), HostUse::Overwrite);
  *this = {};
}

} // namespace f90cuda::runtime
