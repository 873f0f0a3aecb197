#include "memory/snapshots.h"

#include "memory/batches.h"
#include "support/foreign_code.h"
#include "targets/threads.h"

#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>

namespace f90cuda::runtime {
namespace {

/// Taking small pages one by one costs several times as much as filling them.
void askForHugePages(Span filled) {
  constexpr std::size_t hugePageBytes = 2 * mebibyte;
  const Span pages{roundUp(filled.begin, hugePageBytes), roundDown(filled.end, hugePageBytes)};
  if (!pages.empty()) madvise(pointerTo(pages.begin), sizeOf(pages), MADV_HUGEPAGE);
}

} // namespace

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
  wanted_ = wanted_ || (ForeignCode::exists() &&
                        (hasAsynchronousData || ForeignCode::callsMpi || dlsym(RTLD_DEFAULT, "PMPI_Init")));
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

char *Snapshots::buffer(std::size_t bytes) {
  buffer_.resize(std::max(buffer_.size(), bytes));
  return buffer_.data();
}

void Snapshots::uploadOne(Target &device, Span span, std::intptr_t shift) {
  if (!wanted_) return device.upload(pointerTo(span.begin + shift), pointerTo(span.begin), sizeOf(span));
  forEachChunk(span, [&](Span part, char *snapshot) {
    askForHugePages(spanAt(snapshot, sizeOf(part)));
    copyWithThreads(snapshot, pointerTo(part.begin), sizeOf(part));
    device.bufferStandsFor(part);
    device.upload(pointerTo(part.begin + shift), snapshot, sizeOf(part));
  });
}

void Snapshots::uploadPacked(Target &device, Pieces batch, std::intptr_t shift) {
  char *next = buffer(sizeOf(batch));
  for (const Span piece : batch) {
    std::memcpy(next, pointerTo(piece.begin), sizeOf(piece));
    if (wanted_)
      forEachChunk(piece, [&](Span part, char *snapshot) {
        std::memcpy(snapshot, next + (part.begin - piece.begin), sizeOf(part));
      });
    next += sizeOf(piece);
  }
  device.uploadPieces(batch, shift, buffer_.data());
}

Traffic Snapshots::upload(Target &device, Pieces pieces, std::intptr_t shift) {
  if (wanted_) addAll(kept_, pieces);
  return forEachBatch(pieces, [&](Pieces batch) {
    batch.size() == 1 ? uploadOne(device, batch.front(), shift) : uploadPacked(device, batch, shift);
  });
}

void Snapshots::downloadOne(Target &device, Span span, std::intptr_t shift) {
  if (!kept_.touches(span))
    return device.download(pointerTo(span.begin), pointerTo(span.begin + shift), sizeOf(span));
  for (Address first = span.begin; first < span.end; first += chunkBytes) {
    const Span part{first, std::min(first + chunkBytes, span.end)};
    device.bufferStandsFor(part);
    device.download(buffer(sizeOf(part)), pointerTo(first + shift), sizeOf(part));
    store(part, buffer_.data());
  }
}

void Snapshots::downloadPacked(Target &device, Pieces batch, std::intptr_t shift) {
  char *next = buffer(sizeOf(batch));
  device.downloadPieces(batch, shift, next);
  for (const Span piece : batch) {
    store(piece, next);
    next += sizeOf(piece);
  }
}

void Snapshots::store(Span span, const char *values) {
  const auto valuesOf = [&](Span part) { return values + (part.begin - span.begin); };
  kept_.forEachOutside(
      span, [&](Span part) { copyWithThreads(pointerTo(part.begin), valuesOf(part), sizeOf(part)); });
  kept_.forEachInside(span, [&](Span inside) {
    forEachChunk(inside, [&](Span part, char *snapshot) {
      shareBytes(sizeOf(part), [&](std::size_t first, std::size_t count) {
        storeChanges(pointerTo(part.begin + first), snapshot + first, valuesOf(part) + first, count);
        std::memcpy(snapshot + first, valuesOf(part) + first, count);
      });
    });
  });
}

Traffic Snapshots::download(Target &device, Pieces pieces, std::intptr_t shift) {
  return forEachBatch(pieces, [&](Pieces batch) {
    batch.size() == 1 ? downloadOne(device, batch.front(), shift) : downloadPacked(device, batch, shift);
  });
}

void Snapshots::drop(Pieces pieces) {
  const Span span = hullOf(pieces);
  if (!kept_.touches(span)) return;
  removeAll(kept_, pieces);
  for (auto it = chunks_.lower_bound(roundDown(span.begin, chunkBytes));
       it != chunks_.end() && it->first < span.end;)
    it = kept_.touches({it->first, it->first + chunkBytes}) ? std::next(it) : chunks_.erase(it);
}

} // namespace f90cuda::runtime
