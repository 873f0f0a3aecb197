// An amount of copying between host and device.
#pragma once

#include <cstdint>

namespace f90cuda::runtime {

struct Traffic {
  std::uint64_t bytes = 0;
  std::uint64_t copies = 0;

  void addCopy(std::uint64_t size) {
    bytes += size;
    ++copies;
  }
  Traffic operator+(Traffic other) const { return {bytes + other.bytes, copies + other.copies}; }
  Traffic operator-(Traffic other) const { return {bytes - other.bytes, copies - other.copies}; }
};

/// What it would take to run a region on either side, given where its data is.
struct Residency {
  Traffic upload;      ///< To run on the device.
  Traffic download;    ///< To run on the host.
  Traffic invalidated; ///< What the device holds, and would lose by a run on the host.
};

} // namespace f90cuda::runtime
