// Stops trying a region that keeps failing, or whose launcher keeps being called in vain.
#pragma once

#include "support/thresholds.h"

#include <algorithm>
#include <cstdint>

namespace f90cuda::runtime {

class BackOff {
public:
  void succeeded() {
    failures_ = 0;
    hasSucceeded_ = true;
  }
  /// After a few failures in a row, each further one doubles the number of executions that are skipped.
  void failed() {
    constexpr int tolerated = threshold::toleratedFailures;
    failures_ = std::min(failures_ + 1, tolerated + threshold::mostFailureDoublings);
    if (failures_ > tolerated) toSkip_ = std::uint32_t{1} << (failures_ - tolerated);
  }
  /// A small execution was left to the original code. Returns how many more will now be skipped. A region
  /// that has ever run elsewhere may be called with any size, and is always asked. A call with many
  /// accesses has the `weight` of several.
  std::uint32_t callWasWasted(std::uint32_t weight = 1) {
    if (hasSucceeded_ || toSkip_ != 0) return 0;
    wastedCalls_ = std::min(wastedCalls_ + weight, threshold::wastedCallStreak);
    return toSkip_ = wastedCalls_ == threshold::wastedCallStreak ? threshold::skipsAfterWastedCall : 0;
  }
  /// It was left to the original code, but was large enough to be asked again.
  void wasWorthAsking() { wastedCalls_ = 0; }

  /// Asked once for each execution.
  bool skip() {
    if (toSkip_ == 0) return false;
    --toSkip_;
    return true;
  }
  const char *reason() const {
    return failures_ > threshold::toleratedFailures ? "its last attempts failed"
                                                    : "its launcher has often been called in vain";
  }

private:
  int failures_ = 0;
  std::uint32_t wastedCalls_ = 0;
  std::uint32_t toSkip_ = 0;
  bool hasSucceeded_ = false;
};

} // namespace f90cuda::runtime
