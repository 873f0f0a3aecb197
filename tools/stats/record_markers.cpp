#include "record_markers.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace f90cuda::stats {
namespace {

/// The parts of a record of more than 2 GiB have negative markers.
std::uint64_t lengthIn(std::string marker, bool bigEndian) {
  if (!bigEndian) std::ranges::reverse(marker);
  const bool negative = (marker[0] & 0x80) != 0;
  std::uint64_t bits = negative ? ~std::uint64_t{0} : 0;
  for (const unsigned char byte : marker) bits = bits << 8 | byte;
  return negative ? 0 - bits : bits;
}

} // namespace

bool MarkerCheck::Walk::follow(std::string_view bytes, std::uint64_t position) {
  while (next + marker.size() < position + bytes.size()) {
    marker += bytes.substr(next + marker.size() - position, width - marker.size());
    if (marker.size() < width) break;
    const std::uint64_t length = lengthIn(std::exchange(marker, {}), bigEndian);
    next += width;
    if (!openLength) {
      if (length == 0 && records == 0) return false;
      openLength = length;
      next += length;
    } else if (std::exchange(openLength, {}) != length) {
      return false;
    } else if (++records == 1 && !bigEndian && length < std::uint64_t{1} << 20) {
      refuse(); // No real number looks like this marker, so even a file that was cut short is known.
    }
  }
  return true;
}

void MarkerCheck::Walk::refuse() const {
  throw std::runtime_error(fmt::format("this has Fortran's record markers{}; write it with ACCESS='stream'{}",
                                       bigEndian ? ", and is big-endian" : "",
                                       bigEndian ? " and CONVERT='little_endian'" : ""));
}

std::size_t MarkerCheck::readSome(char *to, std::size_t count) {
  const std::size_t length = bytes_.read(to, count);
  std::erase_if(walks_, [&](Walk &walk) { return !walk.follow({to, length}, position_); });
  position_ += length;
  if (length < count)
    for (const Walk &walk : walks_)
      if (walk.records > 0 && !walk.openLength && walk.next == position_) walk.refuse();
  return length;
}

} // namespace f90cuda::stats
