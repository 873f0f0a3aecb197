#include "memory/footprint_checks.h"
#include "memory/tracker.h"

namespace f90cuda::runtime {
namespace {

/// Host and device addresses agree modulo this, so that a kernel can tell alignment from either.
constexpr std::size_t vectorBytes = 16;

} // namespace

Tracker::~Tracker() {
  for (auto it = mirrors_.begin(); it != mirrors_.end();) it = drop(it);
}

Mirror *Tracker::covering(Span span) {
  const auto it = mirrors_.upper_bound(span.begin);
  return it != mirrors_.end() && !span.empty() && contains(it->second.host, span) ? &it->second : nullptr;
}

bool Tracker::mirrors(Span span) const {
  const auto it = mirrors_.upper_bound(span.begin);
  return it != mirrors_.end() && overlaps(it->second.host, span);
}

void Tracker::measure(const Footprint &footprint, Residency &residency) const {
  const auto addTo = [](Traffic &traffic) {
    return [&traffic](Span part) { traffic.addCopy(sizeOf(part)); };
  };
  for (const Span input : inputsOf(footprint)) {
    if (input.empty()) continue;
    std::size_t unmirrored = sizeOf(input);
    forEachOverlapping(input, [&](const Mirror &mirror) {
      const Span part = intersection(input, mirror.host);
      unmirrored -= sizeOf(part);
      mirror.current.forEachOutside(part, addTo(residency.upload));
      mirror.stale.forEachInside(part, addTo(residency.download));
    });
    if (unmirrored != 0) residency.upload.addCopy(unmirrored);
  }
  if (footprint.writes.empty()) return;
  forEachOverlapping(footprint.writes, [&](const Mirror &mirror) {
    mirror.current.forEachInside(footprint.writes, addTo(residency.invalidated));
  });
}

void Tracker::openExecution() {
  beginWork();
  if (mirrors_.empty()) snapshots_.reconsider();
  ++lastUse_;
  if (openExecutions_++ == 0) firstOpenUse_ = lastUse_;
}

void Tracker::closeExecution() {
  const Busy busy(*this);
  endWork();
  if (--openExecutions_ != 0) return;
  for (const Span host : perhapsEmpty_)
    if (const auto it = mirrors_.upper_bound(host.begin); it != mirrors_.end() && it->second.current.empty())
      drop(it);
  perhapsEmpty_.clear();
}

Tracker::Mirrors::iterator Tracker::drop(Mirrors::iterator position) {
  mirroredBytes_ -= sizeOf(position->second.host);
  if (position->second.block) pool_.give(position->second.block);
  return mirrors_.erase(position);
}

bool Tracker::evictOne() {
  const Mirror *oldest = nullptr;
  for (const auto &[end, mirror] : mirrors_)
    if (!inUse(mirror) && (!oldest || mirror.lastUse < oldest->lastUse)) oldest = &mirror;
  if (!oldest) return false;
  hostAccess(oldest->host, HostUse::Write);
  return true;
}

MemoryBlock Tracker::allocate(std::size_t bytes) {
  if (bytes > device_.capacity()) return {};
  MemoryBlock block = pool_.take(bytes);
  while (!block && evictOne()) block = pool_.take(bytes);
  return block;
}

/// Room to grow by `margin` on each side is taken only if it is free.
bool Tracker::giveMemory(Mirror &mirror, std::size_t margin) {
  Span room{roundDown(mirror.host.begin, vectorBytes), roundUp(mirror.host.end, vectorBytes)};
  margin = roundDown(std::min(margin, room.begin), Target::alignment);
  if (margin != 0) mirror.block = pool_.take(sizeOf(room) + 2 * margin);
  if (mirror.block)
    room = {room.begin - margin, room.end + margin};
  else
    mirror.block = allocate(sizeOf(room));
  mirror.capacity = room;
  mirror.shift = static_cast<std::intptr_t>(addressOf(mirror.block.memory) - room.begin);
  return static_cast<bool>(mirror.block);
}

void Tracker::absorb(Mirror &into, const Mirror &from) {
  for (const Span span : from.current.spans()) {
    if (from.shift != into.shift)
      device_.copy(into.onDevice(span.begin), from.onDevice(span.begin), sizeOf(span));
    into.current.add(span);
  }
  for (const Span span : from.stale.spans()) into.stale.add(span);
  if (from.hostFetches) into.hostFetches = from.hostFetches;
}

/// Replaces the mirrors that overlap `host` with one that covers them and it.
bool Tracker::create(Span host, bool mayGrow) {
  Mirror merged{.host = host};
  std::vector<Mirror *> parts;
  for (auto it = mirrors_.upper_bound(host.begin); it != mirrors_.end() && overlaps(it->second.host, host);
       ++it) {
    parts.push_back(&it->second);
    it->second.lastUse = lastUse_; // not to be evicted for its own successor
    merged.host = hull(merged.host, it->second.host);
  }
  const auto roomy = std::find_if(parts.begin(), parts.end(),
                                  [&](const Mirror *part) { return contains(part->capacity, merged.host); });
  if (roomy != parts.end()) {
    merged.capacity = (*roomy)->capacity;
    merged.shift = (*roomy)->shift;
    std::swap(merged.block, (*roomy)->block);
  } else if (!giveMemory(merged, mayGrow && !parts.empty() ? sizeOf(merged.host) / 2 : 0)) {
    return false;
  }
  for (const Mirror *part : parts) {
    absorb(merged, *part);
    drop(mirrors_.find(part->host.end));
  }
  merged.version = ++lastVersion_;
  merged.lastUse = lastUse_;
  mirroredBytes_ += sizeOf(merged.host);
  perhapsEmpty_.push_back(merged.host);
  const Address end = merged.host.end;
  mirrors_.emplace(end, std::move(merged));
  return true;
}

bool Tracker::use(Span needed) {
  Mirror *mirror = covering(needed);
  if (!mirror) return false;
  mirror->lastUse = lastUse_;
  mirror->smallAccesses = 0;
  return true;
}

bool Tracker::reserve(Span needed, Span object) {
  const bool whole = !object.empty() && sizeOf(object) <= device_.capacity();
  return create(whole ? hull(needed, object) : needed, !whole);
}

std::intptr_t Tracker::upload(const Footprint &footprint) {
  Mirror &mirror = *covering(hullOf(footprint));
  for (const Span input : inputsOf(footprint)) {
    if (input.empty() || mirror.current.covers(input)) continue;
    mirror.current.forEachOutside(input, [&](Span part) {
      snapshots_.upload(device_, part, mirror.shift);
      toDevice.addCopy(sizeOf(part));
    });
    mirror.current.add(input);
    mirror.version = ++lastVersion_;
    ++epoch_;
  }
  return mirror.shift;
}

void Tracker::uploadFrom(const char *source, Span span) {
  for (auto it = mirrors_.upper_bound(span.begin); it != mirrors_.end() && overlaps(it->second.host, span);
       ++it) {
    Mirror &mirror = it->second;
    const Span part = intersection(span, mirror.host);
    device_.upload(mirror.onDevice(part.begin), source + (part.begin - span.begin), sizeOf(part));
    toDevice.addCopy(sizeOf(part));
    mirror.current.add(part);
    mirror.version = ++lastVersion_;
  }
  ++epoch_;
}

void Tracker::downloadTo(char *destination, Span span) {
  forEachOverlapping(span, [&](const Mirror &mirror) {
    const Span part = intersection(span, mirror.host);
    device_.download(destination + (part.begin - span.begin), mirror.onDevice(part.begin), sizeOf(part));
    toHost.addCopy(sizeOf(part));
  });
}

void Tracker::deviceWrote(Span span, Traffic *hostFetches) {
  Mirror &mirror = *covering(span);
  mirror.version = ++lastVersion_;
  mirror.hostFetches = hostFetches;
  if (mirror.stale.covers(span)) return;
  mirror.stale.forEachOutside(span, [&](Span part) {
    snapshots_.forEachOutside(part, [&](Span unshared) { device_.markUndefined(unshared); });
  });
  mirror.stale.add(span);
  mirror.current.add(span);
  ++epoch_;
}

bool Tracker::exchange(Span span, MemoryBlock &block) {
  Mirror *mirror = covering(span);
  if (!mirror || !contains(span, mirror->host) || span.begin % vectorBytes != 0) return false;
  std::swap(mirror->block, block);
  mirror->capacity = span;
  mirror->shift = static_cast<std::intptr_t>(addressOf(mirror->block.memory) - span.begin);
  return true;
}

std::uint64_t Tracker::version(Span span) {
  const Mirror *mirror = covering(span);
  return mirror ? mirror->version : ++lastVersion_;
}

} // namespace f90cuda::runtime
