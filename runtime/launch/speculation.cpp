#include "f90cuda/speculation.h"

#include "memory/object_table.h"
#include "support/lock.h"
#include "support/this_process.h"

namespace f90cuda {

using namespace runtime;

namespace {

/// The bytes from `first` on that can surely be read: the rest of its page, and of its segment or stack.
Span readableFrom(Address first) {
  constexpr std::size_t page = 4 * kibibyte;
  Span span{first, first};
  for (std::size_t step = std::size_t{1} << 36; step > 0; step /= 2)
    if (const Span longer{first, span.end + step}; isOnStack(longer) || isStatic(longer)) span = longer;
  return hull(span, {first, roundUp(first + 1, page)});
}

} // namespace

bool confineToMemory(ArrayLayout &array) {
  const Span touched = hull(array.reads, array.writes);
  if (!array.mayPassEnd() || !array.exists()) return true;
  return locked([&] {
    // Kernels check each access that the launcher is not certain of against what is left of the footprint.
    if (const KnownObject *object = knownObjects().holding(array.first())) {
      if (touched.empty()) return array.readsBeyond.empty() && array.writesBeyond.empty();
      // The runtime cuts the others itself.
      if (!array.assumedSize) {
        array.reads = intersection(array.reads, object->span);
        array.writes = intersection(array.writes, object->span);
      }
      return contains(object->span, array.certain);
    }
    const Span readable = readableFrom(array.first());
    array.readsBeyond = intersection(array.readsBeyond, readable);
    const Span declared{array.first(), array.first() + array.bytes()};
    const bool hasDeclaredEnd = array.bytes() < Interval::infinity;
    if (hasDeclaredEnd && contains(declared, touched) && sizeOf(touched) < ObjectTable::alwaysKnownBytes)
      return true;
    // The runtime's own variables are static too, and must not be written.
    if (!array.writes.empty() && !(hasDeclaredEnd && contains(declared, array.writes))) return false;
    array.reads = intersection(array.reads, readable);
    return contains(readable, array.certain) && contains(readable, array.writes);
  });
}

} // namespace f90cuda
