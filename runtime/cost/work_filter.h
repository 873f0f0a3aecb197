// The least estimate of work for which host code calls a launcher, while nothing is on a device.
//
// Host code's estimate can be far too high, and a launcher can decline every time. So the figure rises while
// launchers cost more than they gain, until the original code runs with no call at all.
#pragma once

#include "support/thresholds.h"

namespace f90cuda::runtime {

class WorkFilter {
public:
  explicit WorkFilter(std::int64_t usual) : usual_(usual), leastWork_(usual) {}

  std::int64_t leastWork() const { return leastWork_; }
  bool isRaised() const { return leastWork_ != usual_; }

  void wasted(double seconds) {
    credit_ -= seconds;
    if (credit_ > -threshold::toleratedWaste) return;
    credit_ = 0;
    if (__builtin_mul_overflow(leastWork_, threshold::leastWorkFactor, &leastWork_)) leastWork_ = INT64_MAX;
  }
  void earned(double seconds) {
    credit_ = std::min(credit_ + seconds, threshold::creditToLowerLeastWork);
    if (credit_ < threshold::creditToLowerLeastWork || !isRaised()) return;
    credit_ = 0;
    leastWork_ = usual_;
  }

private:
  std::int64_t usual_;
  std::int64_t leastWork_;
  double credit_ = 0;
};

} // namespace f90cuda::runtime
