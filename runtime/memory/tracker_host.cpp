#include "memory/tracker.h"

namespace f90cuda::runtime {
namespace {

const IntervalSet &bytesAffected(const Mirror &mirror, HostUse access) {
  return access == HostUse::Read ? mirror.stale : mirror.current;
}

/// The block to take in on the `count`th small access. A probe or two costs only its own bytes, and a sweep
/// soon moves blocks whose copying outweighs the wait for each. Blocks count from `origin`, so that the same
/// bytes move wherever the system has put the array.
Span blockAround(Span span, Address origin, int count) {
  constexpr int exactAccesses = 8;
  constexpr int mostDoublings = 15;
  if (count <= exactAccesses) return span;
  const std::size_t bytes = std::size_t{256} << std::min(count - exactAccesses, mostDoublings);
  return {origin + roundDown(span.begin - origin, bytes), origin + roundUp(span.end - origin, bytes)};
}

} // namespace

void Tracker::apply(Mirror &mirror, Pieces pieces, HostUse access) {
  if (access != HostUse::Overwrite && mirror.stale.touches(hullOf(pieces))) {
    const IntervalSet parts = partsInside(mirror.stale, pieces);
    if (watcher)
      for (const Span part : parts.spans())
        if (!snapshots_.touches(part)) watcher->downloads(part);
    const Traffic fetched = snapshots_.download(device_, parts.spans(), mirror.shift);
    toHost = toHost + fetched;
    if (mirror.hostFetches) *mirror.hostFetches = *mirror.hostFetches + fetched;
  }
  removeAll(mirror.stale, pieces);
  if (access != HostUse::Read) removeAll(mirror.current, pieces);
}

void Tracker::hostAccess(Pieces pieces, HostUse access) {
  const Span span = hullOf(pieces);
  if (access != HostUse::Read) forgetUndefined(span);
  if (watcher && busy_ == 0) {
    watcher->noticed(span);
    bool changesAny = false;
    forEachOverlapping(
        span, [&](const Mirror &mirror) { changesAny |= bytesAffected(mirror, access).touches(span); });
    if (!changesAny) return;
  }
  const Busy busy(*this);
  for (auto it = mirrors_.upper_bound(span.begin); it != mirrors_.end() && overlaps(it->second.host, span);) {
    Mirror &mirror = it->second;
    apply(mirror, pieces, access);
    if (mirror.current.empty() && inUse(mirror)) perhapsEmpty_.push_back(mirror.host);
    it = mirror.current.empty() && !inUse(mirror) ? drop(it) : std::next(it);
  }
  if (access != HostUse::Read) snapshots_.drop(pieces);
}

void Tracker::leaveUndefined(Span span) {
  hostAccess(span, HostUse::Overwrite);
  if (mirrors_.empty()) return;
  undefined_.add(span);
  ++epoch_;
}

/// A store takes its neighbours in the same array with it, so that a sweep needs few notices.
void Tracker::forgetUndefined(Span stored) {
  if (!undefined_.touches(stored)) return;
  constexpr std::size_t margin = 32 * kibibyte;
  const Span block{stored.begin - std::min(stored.begin, margin), std::max(stored.end, stored.end + margin)};
  Span defined = stored;
  undefined_.forEachInside(block, [&](Span part) {
    if (overlaps(part, stored)) defined = hull(defined, part);
  });
  undefined_.remove(defined);
}

void Tracker::hostAccessAhead(Span span, HostUse access) {
  constexpr std::size_t smallBytes = 64 * kibibyte;
  Mirror *mirror = sizeOf(span) <= smallBytes ? covering(span) : nullptr;
  Span block;
  if (mirror && !inUse(*mirror) && bytesAffected(*mirror, access).touches(span))
    block = intersection(blockAround(span, mirror->host.begin, ++mirror->smallAccesses), mirror->host);
  if (block.empty() || access == HostUse::Overwrite) hostAccess(span, access);
  hostAccess(block, access == HostUse::Read ? HostUse::Read : HostUse::Write);
}

Span Tracker::noOpSpanAt(Address address, HostUse access) const {
  const auto next = mirrors_.upper_bound(address);
  if (next != mirrors_.end() && next->second.host.begin <= address)
    return intersection(bytesAffected(next->second, access).gapAround(address), next->second.host);
  return {next == mirrors_.begin() ? 0 : std::prev(next)->first,
          next == mirrors_.end() ? Span::unbounded : next->second.host.begin};
}

Span Tracker::noOpSpanAround(Span span, HostUse access) const {
  if (span.empty()) return {};
  const Span first = noOpSpanAt(span.begin, access);
  const Span around = contains(first, span) ? first : hull(first, noOpSpanAt(span.end - 1, access));
  return access == HostUse::Read ? around : intersection(around, undefined_.gapAround(span.begin));
}

void Tracker::bringTemporariesBack(std::uint64_t firstSerial, bool keepsHeap) {
  std::vector<Span> temporaries;
  for (const auto &[end, mirror] : mirrors_) {
    Address next = mirror.host.begin;
    for (const KnownObject *object = objects_.firstEndingAfter(next); object && object->span.begin < end;
         object = objects_.firstEndingAfter(object->span.end)) {
      if (!object->isStatic && object->serial >= firstSerial && !(keepsHeap && object->isHeap)) continue;
      if (next < object->span.begin) temporaries.push_back({next, object->span.begin});
      next = object->span.end;
    }
    if (next < end) temporaries.push_back({next, end});
  }
  for (const Span span : temporaries) hostAccess(span, HostUse::Write);
}

} // namespace f90cuda::runtime
