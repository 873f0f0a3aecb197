#include "memory/footprints.h"

#include "support/process.h"

namespace f90cuda::runtime {
namespace {

/// Returns whether the span is now known to be memory.
bool resolveSpan(Span &span, const Footprint &footprint, ObjectTable &objects) {
  const bool unbounded = span.end == Span::unbounded;
  if (span.empty() || (!unbounded && contains(footprint.certain, span))) return true;
  const Object *known = objects.holding(span.begin);
  Span object = known ? known->span : Span{};
  if (!known && footprint.wholeObject) object = footprint.certain;
  // An estimate may start in some other variable, whose end says nothing about this one.
  if (!contains(object, {span.begin, span.begin + 1}) || !contains(object, footprint.certain)) return false;
  if (unbounded || footprint.assumedSize) span.end = std::min(span.end, object.end);
  return contains(object, span);
}

} // namespace

Copyable resolve(Footprints footprints, ObjectTable &objects) {
  Copyable copyable;
  for (Footprint *footprint : footprints) {
    if (footprint->hostOnly) continue;
    copyable.reads &= resolveSpan(footprint->reads, *footprint, objects);
    copyable.writes &= resolveSpan(footprint->writes, *footprint, objects);
    // A constant may be passed to a dummy that is stored only under a condition, and cannot be copied back.
    if (!footprint->writes.empty() && touchesConstants(footprint->writes)) copyable.writes = false;
  }
  return copyable;
}

bool conflict(Footprints footprints) {
  for (const Footprint *writer : footprints) {
    if (writer->writes.empty()) continue;
    for (const Footprint *other : footprints) {
      if (other == writer || (writer->family != 0 && writer->family == other->family)) continue;
      if (overlaps(writer->writes, other->reads) || overlaps(writer->writes, other->writes)) return true;
    }
  }
  return false;
}

} // namespace f90cuda::runtime
