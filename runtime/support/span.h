// Arithmetic on address ranges.
#pragma once

#include "f90cuda/abi/execution.h"

#include <algorithm>

namespace f90cuda::runtime {

using Address = std::uintptr_t;

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

inline Address addressOf(const void *pointer) { return reinterpret_cast<Address>(pointer); }
inline void *pointerTo(Address address) { return reinterpret_cast<void *>(address); }
inline Address roundDown(Address address, std::size_t unit) { return address / unit * unit; }
inline Address roundUp(Address address, std::size_t unit) { return roundDown(address + unit - 1, unit); }

inline Span spanAt(const void *begin, std::size_t bytes) {
  return {addressOf(begin), addressOf(begin) + bytes};
}
inline std::size_t sizeOf(Span span) { return span.empty() ? 0 : span.end - span.begin; }
inline Span intersection(Span a, Span b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }
inline bool overlaps(Span a, Span b) { return !intersection(a, b).empty(); }

inline bool contains(Span outer, Span inner) {
  return inner.empty() || (outer.begin <= inner.begin && inner.end <= outer.end);
}

inline Span hull(Span a, Span b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

} // namespace f90cuda::runtime
