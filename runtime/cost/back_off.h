// Stops trying a region that keeps failing.
#pragma once

#include <algorithm>
#include <cstdint>

namespace f90cuda::runtime {

/// After a few failures in a row, each further one doubles the number of executions that are skipped.
class BackOff {
public:
  void succeeded() { failures_ = 0; }
  void failed() {
    failures_ = std::min(failures_ + 1, tolerated + mostDoublings);
    if (failures_ > tolerated) toSkip_ = std::uint32_t{1} << (failures_ - tolerated);
  }
  /// Asked once for each execution.
  bool skip() {
    if (toSkip_ == 0) return false;
    --toSkip_;
    return true;
  }

private:
  static constexpr int tolerated = 2;
  static constexpr int mostDoublings = 16;
  int failures_ = 0;
  std::uint32_t toSkip_ = 0;
};

} // namespace f90cuda::runtime
