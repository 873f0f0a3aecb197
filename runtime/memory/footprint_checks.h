// What can be told from a region's footprints and the known objects, without moving data.
#pragma once

#include "memory/object_table.h"

#include <optional>
#include <span>

namespace f90cuda::runtime {

using Footprints = std::span<Footprint *const>;

inline Span hullOf(const Footprint &footprint) { return hull(footprint.reads, footprint.writes); }
inline bool needsMirror(const Footprint &footprint) {
  return !footprint.hostOnly && !hullOf(footprint).empty();
}

/// The bytes whose earlier values matter: those read, and those that may be left unwritten. Either span may
/// be empty, and they do not overlap.
inline std::array<Span, 2> inputsOf(const Footprint &footprint) {
  const Span reads = footprint.reads;
  const Span writes = footprint.writes;
  if (footprint.overwritten && !writes.empty())
    return {intersection(reads, {0, writes.begin}), intersection(reads, {writes.end, Span::unbounded})};
  if (overlaps(reads, writes)) return {hull(reads, writes), Span{}};
  return {reads, writes};
}

/// Which of a region's spans are known to be real memory of their arrays, and so may be copied.
struct Copyable {
  bool reads = true;
  bool writes = true;
};

/// Fits estimated spans, in place, to the objects that hold them.
Copyable resolve(Footprints footprints, ObjectTable &objects);

/// Two footprints of which one may write what the other touches, if there are any. Needs the lock.
std::optional<std::array<const Footprint *, 2>> findConflict(Footprints footprints);

} // namespace f90cuda::runtime
