#include "memory/snapshots.h"

#include "support/foreign_code.h"

#include <cstring>
#include <dlfcn.h>

namespace f90cuda::runtime {

void storeChanges(void *to, const char *before, const char *after, std::size_t bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::size_t wordBytes = sizeof ones;
  const auto storeBytes = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i)
      if (before[i] != after[i]) static_cast<volatile char *>(to)[i] = after[i];
  };
  const std::size_t start = std::min(roundUp(addressOf(to), wordBytes) - addressOf(to), bytes);
  storeBytes(0, start);
  std::size_t next = start;
  for (; next + wordBytes <= bytes; next += wordBytes) {
    std::uint64_t old = 0;
    std::uint64_t now = 0;
    std::memcpy(&old, before + next, wordBytes);
    std::memcpy(&now, after + next, wordBytes);
    const std::uint64_t difference = old ^ now;
    const bool keepsAByte = ((difference - ones) & ~difference & (ones << 7)) != 0;
    if (!keepsAByte)
      std::memcpy(static_cast<char *>(to) + next, &now, wordBytes);
    else if (difference != 0)
      storeBytes(next, next + wordBytes);
  }
  storeBytes(next, bytes);
}

void Snapshots::reconsider() {
  wanted_ = wanted_ || (ForeignCode::exists() && (ForeignCode::callsMpi || dlsym(RTLD_DEFAULT, "PMPI_Init")));
}

template <class Visit> void Snapshots::forEachChunk(Span span, Visit visit) {
  for (Address first = roundDown(span.begin, chunkBytes); first < span.end; first += chunkBytes) {
    std::unique_ptr<char[]> &chunk = chunks_[first];
    // Not initialised, so that only the pages in use take memory.
    if (!chunk) chunk = std::make_unique_for_overwrite<char[]>(chunkBytes);
    const Span part = intersection(span, {first, first + chunkBytes});
    visit(part, &chunk[part.begin - first]);
  }
}

void Snapshots::upload(Target &device, Span span, std::intptr_t shift) {
  if (!wanted_) return device.upload(pointerTo(span.begin + shift), pointerTo(span.begin), sizeOf(span));
  forEachChunk(span, [&](Span part, char *snapshot) {
    std::memcpy(snapshot, pointerTo(part.begin), sizeOf(part));
    device.upload(pointerTo(part.begin + shift), snapshot, sizeOf(part));
  });
  kept_.add(span);
}

void Snapshots::download(Target &device, Span span, std::intptr_t shift) {
  kept_.forEachOutside(span, [&](Span part) {
    device.download(pointerTo(part.begin), pointerTo(part.begin + shift), sizeOf(part));
  });
  kept_.forEachInside(span, [&](Span inside) {
    forEachChunk(inside, [&](Span part, char *snapshot) {
      arrived_.resize(std::max(arrived_.size(), sizeOf(part)));
      device.download(arrived_.data(), pointerTo(part.begin + shift), sizeOf(part));
      storeChanges(pointerTo(part.begin), snapshot, arrived_.data(), sizeOf(part));
      std::memcpy(snapshot, arrived_.data(), sizeOf(part));
    });
  });
}

void Snapshots::drop(Span span) {
  if (!kept_.touches(span)) return;
  kept_.remove(span);
  for (auto it = chunks_.lower_bound(roundDown(span.begin, chunkBytes));
       it != chunks_.end() && it->first < span.end;)
    it = kept_.touches({it->first, it->first + chunkBytes}) ? std::next(it) : chunks_.erase(it);
}

} // namespace f90cuda::runtime
