// Operations on whole sets of bytes. A face of an array has thousands of pieces, and adding or removing those
// one by one would take quadratic time.
#pragma once

#include "support/interval_set.h"

#include <span>

namespace f90cuda::runtime {

/// Spans in order of address, which do not overlap.
using Pieces = std::span<const Span>;

inline Span hullOf(Pieces pieces) {
  return pieces.empty() ? Span{} : Span{pieces.front().begin, pieces.back().end};
}
std::size_t sizeOf(Pieces pieces);
IntervalSet setOf(Span span);

/// The parts of the pieces that are in the set, and those that are not.
IntervalSet partsInside(const IntervalSet &set, Pieces pieces);
IntervalSet partsOutside(const IntervalSet &set, Pieces pieces);
void addAll(IntervalSet &set, Pieces pieces);
void removeAll(IntervalSet &set, Pieces pieces);

} // namespace f90cuda::runtime
