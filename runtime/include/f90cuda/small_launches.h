// Several small, independent maps as one launch. A file's light bodies share a CUDA kernel for this.
#pragma once

#include "f90cuda/device/map.h"

namespace f90cuda {

struct SmallLaunches {
  static constexpr int most = 16;
  static constexpr std::size_t bodyAlignment = 16;

  struct Part {
    std::uint16_t number; ///< Of its type, among the kernel's.
    std::uint16_t offset; ///< Of its body.
    unsigned count[3];
  } parts[most];
  alignas(bodyAlignment) char bodies[1536];
};

#ifdef __CUDACC__

template <class Body> F90CUDA_DEVICE void runSmallBody(const char *bytes, const unsigned (&place)[3]) {
  Point<Body::layout.rank> point{};
  for (int dimension = 0; dimension < Body::layout.rank; ++dimension)
    point.index[dimension] = place[dimension];
  NoTotals totals;
  const Body body = *reinterpret_cast<const Body *>(bytes);
  body(totals, point);
}

/// Each row of the grid takes one part.
template <class... Bodies> F90CUDA_DEVICE void runSmallLaunches(const SmallLaunches &launches) {
  const SmallLaunches::Part &part = launches.parts[blockIdx.y];
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = item / part.count[0];
  const unsigned place[3] = {item % part.count[0], row % part.count[1], row / part.count[1]};
  if (place[2] >= part.count[2]) return;
  int number = 0;
  ((part.number == number++ && (runSmallBody<Bodies>(launches.bodies + part.offset, place), true)) || ...);
}

#endif

} // namespace f90cuda
