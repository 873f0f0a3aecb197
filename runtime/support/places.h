// The places where a region runs, as users see them named.
#pragma once

#include "f90cuda/abi/execution.h"

namespace f90cuda::runtime {

inline const char *nameOf(Place place) {
  constexpr const char *names[] = {"serial", "cpu", "gpu", "sim"};
  return names[static_cast<int>(place)];
}

} // namespace f90cuda::runtime
