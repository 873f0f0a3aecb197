// What readers give to a target.
#pragma once

#include "moments.h"

#include <span>
#include <vector>

namespace f90cuda::stats {

/// The numbers that one thread has read from its share of the window. None is NaN.
struct alignas(64) Piece {
  std::vector<double> values;
  Moments repeats; ///< Long runs such as 1000000*0.5, which are never written out.
  Index missing = 0;

  void clear() {
    values.clear();
    repeats = {};
    missing = 0;
  }
};

using Consumer = std::function<void(std::span<const Piece>)>;

} // namespace f90cuda::stats
