// The ranges that are known to be one variable or one heap block.
#pragma once

#include "support/span.h"

#include <array>
#include <atomic>
#include <map>

namespace f90cuda::runtime {

struct KnownObject {
  Span span;
  std::uint64_t serial = 0; ///< Rises with each new object.
  bool isStatic = false;
  bool isHeap = false; ///< It lasts while HeapBlocks has it.
};

/// Objects never overlap. A pointer to one is good until the next change.
class ObjectTable {
public:
  /// Heap blocks of this size are objects even before f90cuda2_tracking is set.
  static constexpr std::size_t alwaysKnownBytes = 64 * kibibyte;

  /// Replaces whatever was known there, which unwrapped code must have freed.
  void allocated(Span block);
  /// Merges the variable with the objects that it overlaps.
  void declare(Span variable, bool isStatic);
  /// A COMMON block, or its start. Its members are objects of their own.
  void declareCommon(Span block);
  /// Drops the objects that overlap `span`.
  void remove(Span span);
  void forgetHeap() {
    forget([](const KnownObject &object) { return object.isHeap; });
  }
  void forget(bool (*matches)(const KnownObject &));

  const KnownObject *holding(Address address);
  const KnownObject *firstEndingAfter(Address address);
  /// The object that holds the address, or else all between the objects on each side.
  Span variableAround(Address address);
  /// Where the COMMON block that holds the address ends, or 0.
  Address endOfCommon(Address address);
  /// Where a span with an unbounded end stops at the latest.
  Span bounded(Span span);
  /// All that a dummy with these declared bytes can reach: its actual argument, and the rest of a COMMON
  /// block if the declaration goes beyond that.
  Span reachOf(Span declared);
  /// Above the serial of every object so far. Needs no lock.
  std::uint64_t nextSerial() const { return nextSerial_.load(std::memory_order_relaxed); }

private:
  void eraseSettled(Span span);
  void settle();

  std::map<Address, KnownObject> byEnd_;
  std::map<Address, Address> commonEnds_; ///< By the start of the block.
  /// The newest blocks. Most are freed again before anything asks about them, and never reach the map.
  std::array<KnownObject, 16> recent_;
  std::size_t recentCount_ = 0;
  std::atomic<std::uint64_t> nextSerial_ = 1;
};

/// The program's objects. Needs the lock.
ObjectTable &knownObjects();

} // namespace f90cuda::runtime
