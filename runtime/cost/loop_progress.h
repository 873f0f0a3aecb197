// Estimates how many trips a loop over time steps has left, from the way its clocks near their ends.
#pragma once

#include "f90cuda/abi/notices.h"

#include <optional>
#include <span>
#include <vector>

namespace f90cuda::runtime {

class LoopProgress {
public:
  /// At the start of a trip. Returns how many more times as long as since the previous call the loop will run
  /// after this trip, if that can be told.
  std::optional<double> see(std::span<const LoopLimit> limits);

private:
  struct Clock {
    double reading = 0;
    double advance = 0; ///< Zero if it is not known.
  };
  std::vector<Clock> clocks_;
};

} // namespace f90cuda::runtime
