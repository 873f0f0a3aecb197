// How a launcher finds storage that the host code has no name for. Address 0 stands for what does not exist.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda {

/// Adds the first offset to `start`, and each further one to the pointer that is stored there.
Index addressAlong(Index start, const Index *offsets, int count);

template <int Count> Index addressAlong(Index start, const Index (&offsets)[Count]) {
  return addressAlong(start, offsets, Count);
}

/// One dimension of an allocatable or a pointer. An empty one has the bounds 1 and 0.
struct DescribedDimension {
  /// With `elementBytes` of 0, the descriptor says how far apart the elements are.
  DescribedDimension(Index descriptor, int dimension, Index elementBytes);

  Index extent() const { return upper - lower + 1; }
  /// From the first element to the last, in bytes.
  Index reach() const { return (upper - lower) * stride; }

  Index lower = 1;
  Index upper = 0;
  Index stride = 0; ///< In bytes.
};

} // namespace f90cuda
