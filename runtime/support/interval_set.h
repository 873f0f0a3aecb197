// A set of bytes.
#pragma once

#include "support/span.h"

#include <vector>

namespace f90cuda::runtime {

/// Kept as sorted spans that neither overlap nor touch.
class IntervalSet {
public:
  bool empty() const { return spans_.empty(); }
  const std::vector<Span> &spans() const { return spans_; }

  bool covers(Span span) const {
    const auto first = firstEndingAfter(span.begin);
    return span.empty() || (first != spans_.end() && contains(*first, span));
  }
  bool touches(Span span) const {
    const auto first = firstEndingAfter(span.begin);
    return first != spans_.end() && overlaps(*first, span);
  }
  /// The longest span around `address`, which is not in the set, that has no byte of the set.
  Span gapAround(Address address) const;

  void add(Span span);
  void remove(Span span);

  /// Visits the parts of `span` that are in the set, in order.
  template <class Visit> void forEachInside(Span span, Visit visit) const {
    if (span.empty()) return;
    for (auto it = firstEndingAfter(span.begin); it != spans_.end() && it->begin < span.end; ++it)
      visit(intersection(*it, span));
  }
  /// Visits the parts of `span` that are not.
  template <class Visit> void forEachOutside(Span span, Visit visit) const {
    Address next = span.begin;
    forEachInside(span, [&](Span inside) {
      if (next < inside.begin) visit(Span{next, inside.begin});
      next = inside.end;
    });
    if (next < span.end) visit(Span{next, span.end});
  }

private:
  std::vector<Span>::const_iterator firstEndingAfter(Address address) const {
    return std::partition_point(spans_.begin(), spans_.end(), [=](Span span) { return span.end <= address; });
  }

  std::vector<Span> spans_;
};

} // namespace f90cuda::runtime
