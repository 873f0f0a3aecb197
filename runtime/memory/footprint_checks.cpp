#include "memory/footprint_checks.h"

#include "support/this_process.h"

#include <algorithm>
#include <vector>

namespace f90cuda::runtime {
namespace {

/// Whether each keeps to its own part of every period.
bool areInterleaved(const Footprint &one, const Footprint &other) {
  if (one.period == 0 || one.period != other.period) return false;
  const Address lead =
      (other.slice.begin % one.period + one.period - one.slice.begin % one.period) % one.period;
  return sizeOf(one.slice) <= lead && lead + sizeOf(other.slice) <= one.period;
}

bool mayShare(const Footprint &one, const Footprint &other) {
  return &one == &other || (one.family != 0 && one.family == other.family) || areInterleaved(one, other);
}

bool overwrites(const Footprint &writer, const Footprint &other) {
  return overlaps(writer.writes, other.reads) || overlaps(writer.writes, other.writes);
}

/// What is known of the storage that an array's address lies in.
struct EnclosingStorage {
  Span variable;
  Span block; ///< From there to the end of its COMMON block, if it is in one.
};

EnclosingStorage storageAt(Address address, const Footprint &footprint, ObjectTable &objects) {
  const KnownObject *known = objects.holding(address);
  Span variable = known ? known->span : Span{};
  if (!known && footprint.wholeObject) variable = footprint.certain;
  const Address end = objects.endOfCommon(address);
  return {variable, hull(variable, {variable.empty() ? address : variable.begin, end})};
}

/// Returns whether the span is now known to be memory. What it gives up past its variable goes to `beyond`.
bool cut(Span &span, Span &beyond, const Footprint &footprint, ObjectTable &objects) {
  const bool unbounded = span.end == Span::unbounded;
  if (span.empty() || (!unbounded && contains(footprint.certain, span))) return true;
  const auto [variable, block] = storageAt(span.begin, footprint, objects);
  // An estimate may start in some other variable, whose end says nothing about this one.
  if (!contains(variable, {span.begin, span.begin + 1}) || !contains(block, footprint.certain)) return false;
  if (const Address end = std::max(variable.end, footprint.certain.end);
      (unbounded || footprint.assumedSize) && span.end > end) {
    beyond = hull(beyond, span);
    span.end = end;
  }
  return contains(block, span);
}

/// gfortran compiles a procedure on the promise that what it stores through one name, it uses through no
/// other. So an array that goes past its declaration stops short of its neighbours.
Span shortOfNeighbours(Span wanted, Span used, bool isStored, const Footprint &footprint, Footprints all) {
  for (const Footprint *other : all) {
    const Span theirs = isStored ? hullOf(*other) : other->writes;
    if (mayShare(footprint, *other) || theirs.empty()) continue;
    if (theirs.begin >= used.end) wanted.end = std::min(wanted.end, theirs.begin);
    if (theirs.end <= used.begin) wanted.begin = std::max(wanted.begin, theirs.end);
  }
  return wanted;
}

/// Adds the part of `beyond` that the actual argument has. Returns whether that is known.
bool extend(Footprint &footprint, bool isStored, Footprints all, ObjectTable &objects) {
  Span &span = isStored ? footprint.writes : footprint.reads;
  const Span beyond = isStored ? footprint.writesBeyond : footprint.readsBeyond;
  if (beyond.empty()) return true;
  const Span used = hullOf(footprint).empty() ? footprint.certain : hullOf(footprint);
  if (used.empty()) {
    span = beyond;
    return false;
  }
  const auto [variable, block] = storageAt(used.begin, footprint, objects);
  const bool runsOn = footprint.assumedSize || beyond.end != Span::unbounded || !contains(variable, used);
  const Span reach = variable.empty() ? objects.reachOf(used) : runsOn ? block : variable;
  const Span more = shortOfNeighbours(intersection(beyond, reach), used, isStored, footprint, all);
  if (contains(span, more)) return !variable.empty();
  span = hull(span, more);
  footprint.overwritten &= !isStored;
  return !variable.empty();
}

} // namespace

Copyable resolve(Footprints footprints, ObjectTable &objects) {
  Copyable copyable;
  for (Footprint *footprint : footprints) {
    if (footprint->hostOnly) continue;
    copyable.reads &= cut(footprint->reads, footprint->readsBeyond, *footprint, objects);
    copyable.writes &= cut(footprint->writes, footprint->writesBeyond, *footprint, objects);
  }
  for (Footprint *footprint : footprints) {
    if (footprint->hostOnly) continue;
    copyable.reads &= extend(*footprint, false, footprints, objects);
    copyable.writes &= extend(*footprint, true, footprints, objects);
    // A constant may be passed to a dummy that is stored only under a condition, and cannot be copied back.
    if (!footprint->writes.empty() && touchesConstants(footprint->writes)) copyable.writes = false;
  }
  return copyable;
}

std::optional<std::array<const Footprint *, 2>> findConflict(Footprints footprints) {
  // In order of address, since a loop over patches has thousands.
  static auto &sorted = *new std::vector<const Footprint *>;
  sorted.assign(footprints.begin(), footprints.end());
  std::ranges::sort(sorted, {}, [](const Footprint *footprint) { return hullOf(*footprint).begin; });
  for (auto one = sorted.begin(); one != sorted.end(); ++one)
    for (auto other = one + 1; other != sorted.end() && hullOf(**other).begin < hullOf(**one).end; ++other)
      if (!mayShare(**one, **other) && (overwrites(**one, **other) || overwrites(**other, **one)))
        return {{*one, *other}};
  return std::nullopt;
}

} // namespace f90cuda::runtime
