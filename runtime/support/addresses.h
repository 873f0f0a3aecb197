// What lies at an address.
#pragma once

#include "support/span.h"

namespace f90cuda::runtime {

constexpr std::size_t pageBytes = 4 * kibibyte;

/// A part of the program or of a shared library, as it is loaded.
struct Segment {
  Span span;                  ///< Empty if the address is in none.
  const void *file = nullptr; ///< The same for all the parts of one.
  const char *path = "";      ///< Empty for the program itself.
  bool isCode = false;
};

Segment segmentOf(const void *address);

/// Whether a load from there would succeed.
bool isReadable(Address address);

} // namespace f90cuda::runtime
