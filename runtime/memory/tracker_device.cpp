#include "memory/batches.h"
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

bool Tracker::favoursDevice(Span span) {
  const Mirror *mirror = covering(span);
  return mirror && (mirror->stale.touches(span) || mirror->current.covers(span));
}

void Tracker::measure(const Footprint &footprint, Residency &residency) const {
  BatchEstimate upload(residency.upload);
  BatchEstimate download(residency.download);
  BatchEstimate invalidated(residency.invalidated);
  const auto addMissing = [&](Span missing) {
    undefined_.forEachOutside(missing, [&](Span part) { upload.add(part); });
  };
  for (const Span input : inputsOf(footprint)) {
    if (input.empty()) continue;
    Address next = input.begin;
    forEachOverlapping(input, [&](const Mirror &mirror) {
      const Span part = intersection(input, mirror.host);
      addMissing({next, part.begin});
      next = part.end;
      mirror.current.forEachOutside(part, addMissing);
      mirror.stale.forEachInside(part, [&](Span stale) { download.add(stale); });
    });
    addMissing({next, input.end});
  }
  if (footprint.writes.empty()) return;
  forEachOverlapping(footprint.writes, [&](const Mirror &mirror) {
    mirror.current.forEachInside(footprint.writes, [&](Span part) { invalidated.add(part); });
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
  if (mirrors_.empty()) undefined_ = {};
}

Tracker::Mirrors::iterator Tracker::drop(Mirrors::iterator position) {
  mirroredBytes_ -= sizeOf(position->second.host);
  if (position->second.block) pool_.give(position->second.block);
  // The host is about to stop giving notices, unless an execution is only replacing its mirror.
  if (mirrors_.size() == 1 && openExecutions_ == 0) undefined_ = {};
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
    IntervalSet missing = partsOutside(mirror.current, {&input, 1});
    // Zeros, because careless programs count on those that a new page of the host's holds.
    const IntervalSet undefined = partsInside(undefined_, missing.spans());
    for (const Span part : undefined.spans()) device_.zero(mirror.onDevice(part.begin), sizeOf(part));
    removeAll(missing, undefined.spans());
    toDevice = toDevice + snapshots_.upload(device_, missing.spans(), mirror.shift);
    mirror.current.add(input);
    mirror.version = ++lastVersion_;
    ++epoch_;
  }
  return mirror.shift;
}

template <class Visit> Traffic Tracker::forEachPackedRun(Pieces pieces, Visit visit) {
  Traffic traffic;
  std::size_t offset = 0;
  const Span span = hullOf(pieces);
  for (auto it = mirrors_.upper_bound(span.begin); it != mirrors_.end() && overlaps(it->second.host, span);
       ++it) {
    const IntervalSet own = partsInside(setOf(it->second.host), pieces);
    // A batch takes small pieces from either side of a large one, so each large one ends a run.
    for (Pieces rest = own.spans(); !rest.empty();) {
      const auto large =
          std::ranges::find_if(rest, [](Span piece) { return sizeOf(piece) >= largePieceBytes; });
      const std::size_t count = std::max<std::size_t>(large - rest.begin(), 1);
      traffic = traffic + forEachBatch(rest.first(count), [&](Pieces batch) {
                  visit(it->second, batch, offset);
                  offset += sizeOf(batch);
                });
      rest = rest.subspan(count);
    }
  }
  return traffic;
}

void Tracker::uploadFrom(const char *source, Pieces pieces) {
  toDevice = toDevice + forEachPackedRun(pieces, [&](Mirror &mirror, Pieces batch, std::size_t offset) {
               if (batch.size() == 1)
                 device_.upload(mirror.onDevice(batch.front().begin), source + offset, sizeOf(batch));
               else
                 device_.uploadPieces(batch, mirror.shift, source + offset);
               addAll(mirror.current, batch);
               mirror.version = ++lastVersion_;
             });
  ++epoch_;
}

void Tracker::downloadTo(char *destination, Pieces pieces) {
  toHost = toHost + forEachPackedRun(pieces, [&](const Mirror &mirror, Pieces batch, std::size_t offset) {
             if (batch.size() == 1)
               device_.download(destination + offset, mirror.onDevice(batch.front().begin), sizeOf(batch));
             else
               device_.downloadPieces(batch, mirror.shift, destination + offset);
           });
}

void Tracker::deviceWrote(Pieces pieces, Traffic *hostFetches) {
  if (pieces.empty()) return;
  Mirror &mirror = *covering(hullOf(pieces));
  mirror.version = ++lastVersion_;
  mirror.hostFetches = hostFetches;
  if (mirror.stale.covers(hullOf(pieces))) return;
  for (const Span piece : pieces)
    mirror.stale.forEachOutside(piece, [&](Span part) {
      snapshots_.forEachOutside(part, [&](Span unshared) { device_.markUndefined(unshared); });
    });
  addAll(mirror.stale, pieces);
  addAll(mirror.current, pieces);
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
