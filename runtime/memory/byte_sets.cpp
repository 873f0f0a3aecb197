#include "memory/byte_sets.h"

namespace f90cuda::runtime {
namespace {

/// For no more than this, changing a set in place is quicker than building it anew.
constexpr std::size_t fewPieces = 8;

} // namespace

std::size_t sizeOf(Pieces pieces) {
  std::size_t bytes = 0;
  for (const Span piece : pieces) bytes += sizeOf(piece);
  return bytes;
}

IntervalSet setOf(Span span) {
  IntervalSet set;
  set.add(span);
  return set;
}

IntervalSet partsInside(const IntervalSet &set, Pieces pieces) {
  IntervalSet parts;
  for (const Span piece : pieces) set.forEachInside(piece, [&](Span part) { parts.add(part); });
  return parts;
}

IntervalSet partsOutside(const IntervalSet &set, Pieces pieces) {
  IntervalSet parts;
  for (const Span piece : pieces) set.forEachOutside(piece, [&](Span part) { parts.add(part); });
  return parts;
}

void addAll(IntervalSet &set, Pieces pieces) {
  if (pieces.size() <= fewPieces) {
    for (const Span piece : pieces) set.add(piece);
    return;
  }
  IntervalSet all;
  auto next = pieces.begin();
  for (const Span old : set.spans()) {
    for (; next != pieces.end() && next->begin < old.begin; ++next) all.add(*next);
    all.add(old);
  }
  for (; next != pieces.end(); ++next) all.add(*next);
  set = std::move(all);
}

void removeAll(IntervalSet &set, Pieces pieces) {
  if (pieces.size() <= fewPieces) {
    for (const Span piece : pieces) set.remove(piece);
    return;
  }
  IntervalSet unwanted;
  addAll(unwanted, pieces);
  set = partsOutside(unwanted, set.spans());
}

} // namespace f90cuda::runtime
