#include "support/interval_set.h"

namespace f90cuda::runtime {

Span IntervalSet::gapAround(Address address) const {
  const auto next = firstEndingAfter(address);
  return {next == spans_.begin() ? 0 : std::prev(next)->end,
          next == spans_.end() ? Span::unbounded : next->begin};
}

void IntervalSet::add(Span span) {
  if (span.empty()) return;
  const auto first =
      std::partition_point(spans_.begin(), spans_.end(), [&](Span other) { return other.end < span.begin; });
  auto last = first;
  for (; last != spans_.end() && last->begin <= span.end; ++last) span = hull(span, *last);
  if (first == last) {
    spans_.insert(first, span);
    return;
  }
  *first = span;
  spans_.erase(first + 1, last);
}

void IntervalSet::remove(Span span) {
  if (!touches(span)) return;
  const auto first = firstEndingAfter(span.begin);
  auto last = first;
  while (last != spans_.end() && last->begin < span.end) ++last;
  const Span before{first->begin, span.begin};
  const Span after{span.end, std::prev(last)->end};
  auto position = spans_.erase(first, last);
  if (!after.empty()) position = spans_.insert(position, after);
  if (!before.empty()) spans_.insert(position, before);
}

} // namespace f90cuda::runtime
