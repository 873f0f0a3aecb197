// Memory that a library may use at any moment, as MPI does between a nonblocking call and its completion.
#pragma once

#include "memory/byte_sets.h"
#include "memory/object_table.h"

#include <map>

namespace f90cuda::runtime {

struct Loan {
  IntervalSet bytes;
  bool changes = true; ///< The library may store there, and not only read.
};

/// Lent bytes are right on the host at all times. A region that covers some gets a copy, and hands back only
/// the bytes that it changed. So a loan that is too large or lasts too long costs time, and nothing else.
class Loans {
public:
  using Key = std::int32_t;

  bool empty() const { return byKey_.empty() && lasting_.empty() && !unknownMemory_ && !all_; }

  /// Replaces the loans that had this key.
  void lend(Key key, const std::vector<Loan> &loans) { byKey_[key] = loans; }
  void takeBack(Key key) { byKey_.erase(key); }
  /// Until the storage dies.
  void lendForGood(Span span) { lasting_.add(span); }
  void storageDies(Span span) { lasting_.remove(span); }
  /// Lends all that is not the program's own: the library's memory may be shared with other processes.
  void lendUnknownMemory() { unknownMemory_ = true; }

  void lendAll() { all_ = true; }

  /// Adds the lent parts of `span` to `parts`. Bytes that the library only reads count if `evenIfRead`.
  void collect(Span span, bool evenIfRead, IntervalSet &parts) const;

private:
  std::map<Key, std::vector<Loan>> byKey_;
  IntervalSet lasting_;
  bool unknownMemory_ = false;
  bool all_ = false;
};

/// The program's loans. Needs the lock.
Loans &loans();

} // namespace f90cuda::runtime
