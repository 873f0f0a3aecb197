#include "verify/residency_check.h"

#include "support/addresses.h"
#include "support/messages.h"
#include "support/page_traps.h"
#include "support/places.h"
#include "support/stack_trace.h"
#include "support/this_process.h"
#include "targets/sim.h"

#include <malloc.h>

namespace f90cuda::runtime {
namespace {

Span pagesAround(Span span) {
  return {roundDown(span.begin, pageBytes),
          span.end == Span::unbounded ? span.end : roundUp(span.end, pageBytes)};
}

/// A system call fails on a protected page. So a page that is shared is protected only if it cannot hold a
/// library's buffers, as the stack and the heap can.
Span protectablePages(Span span) {
  const KnownObject *object = knownObjects().holding(span.begin);
  const bool ownsPages =
      object && object->isHeap && contains(object->span, span) && object->span.begin % pageBytes == 0 &&
      malloc_usable_size(pointerTo(object->span.begin)) >= sizeOf(pagesAround(object->span));
  if (ownsPages || isStatic(span)) return pagesAround(span);
  return {roundUp(span.begin, pageBytes), roundDown(span.end, pageBytes)};
}

} // namespace

ResidencyCheck::~ResidencyCheck() { clearTraps(); }

void ResidencyCheck::regionEnded(Place place) {
  place_ = place;
  exempt_ = {};
}

void ResidencyCheck::begins() { clearTraps(); }

void ResidencyCheck::ends(const Tracker &tracker) {
  tracker_ = &tracker;
  protected_ = {};
  if (failed_) return;
  std::vector<Trap> traps;
  tracker.forEachMirror([&](const Mirror &mirror) {
    for (const Span current : mirror.current.spans()) {
      if (touchesConstants(pagesAround(current))) continue;
      mirror.stale.forEachInside(current, [&](Span part) { traps.push_back({part, true}); });
      mirror.stale.forEachOutside(current, [&](Span part) { traps.push_back({part, false}); });
      exempt_.forEachOutside(protectablePages(current), [&](Span pages) { protected_.add(pages); });
    }
  });
  std::ranges::sort(traps, {}, [](const Trap &trap) { return trap.span.begin; });
  const auto handler = [](void *self, Address address, Address instruction) {
    static_cast<ResidencyCheck *>(self)->report(address, instruction);
  };
  setTraps(std::move(traps), protected_.spans(), handler, this);
}

// What a notice covers may go straight to a system call, unless it is only an element or two.
void ResidencyCheck::noticed(Span span) {
  constexpr std::size_t largestElement = 64;
  if (sizeOf(span) <= largestElement || !tracker_) return;
  const bool wasProtected = protected_.touches(pagesAround(span));
  exempt_.add(pagesAround(span));
  if (wasProtected) ends(*tracker_);
}

// On the simulated device, this finds the lost stores to pages that were not protected.
void ResidencyCheck::downloads(Span span) {
  if (place_ != Place::Sim || failed_) return;
  constexpr std::size_t wordBytes = sizeof SimTarget::poison;
  for (Address word = roundUp(span.begin, wordBytes); word + wordBytes <= span.end; word += wordBytes) {
    if (*static_cast<const std::uint32_t *>(pointerTo(word)) == SimTarget::poison) continue;
    failed_ = true;
    fatal("before %s, a store to %s was lost: it came without a notice",
          describeCaller(currentStack()).c_str(), describe_(word).c_str());
  }
}

void ResidencyCheck::report(Address address, Address instruction) {
  failed_ = true;
  bool isStale = false;
  tracker_->forEachMirror(
      [&](const Mirror &mirror) { isStale |= mirror.stale.touches({address, address + 1}); });
  fatal(isStale ? "%s uses %s, without a notice: its current value is on %s"
                : "%s stores to %s, without a notice: %s keeps the old value",
        describeCaller(stackOfFault(instruction)).c_str(), describe_(address).c_str(), nameOf(place_));
}

} // namespace f90cuda::runtime
