// The ranges that are known to be one variable or one heap block.
#pragma once

#include "support/span.h"

#include <array>
#include <map>

namespace f90cuda::runtime {

struct Object {
  Span span;
  std::uint64_t serial = 0; ///< Rises with each new object.
  bool isStatic = false;
};

/// Objects never overlap. A pointer to one is good until the next change.
class ObjectTable {
public:
  /// Heap blocks of this size are objects even before f90cuda1_tracking is set.
  static constexpr std::size_t alwaysKnownBytes = 64 * kibibyte;

  /// Replaces whatever was known there, which unwrapped code must have freed.
  void allocated(Span block);
  /// Merges the variable with the objects that it overlaps.
  void declare(Span variable, bool isStatic);
  /// Drops the objects that overlap `span`.
  void remove(Span span);

  const Object *holding(Address address);
  const Object *firstEndingAfter(Address address);
  /// Where a span with an unbounded end really ends, if that is known.
  Span bounded(Span span);
  /// Above the serial of every object so far.
  std::uint64_t nextSerial() const { return nextSerial_; }

private:
  void eraseSettled(Span span);
  void settle();

  std::map<Address, Object> byEnd_;
  /// The newest blocks. Most are freed again before anything asks about them, and never reach the map.
  std::array<Object, 16> recent_;
  std::size_t recentCount_ = 0;
  std::uint64_t nextSerial_ = 1;
};

/// The program's objects. Needs the lock.
ObjectTable &knownObjects();

} // namespace f90cuda::runtime
