// How a launcher finds storage that the host code has no name for.
#pragma once

#include "ir/variable.h"

namespace f90cuda::ir {

/// The first offset is added to the start. Each further one is added to the pointer that is stored there.
struct Route {
  std::string symbol; ///< The start, as the linker knows it...
  ExprPtr anchor;     ///< ...or a structure whose address the guard passes.
  std::vector<std::int64_t> offsets{0};
};

/// One dimension of an array that is found by a route.
struct RoutedDimension {
  std::vector<std::int64_t> descriptor; ///< Its offsets, from the same start. Empty for constant bounds.
  int dimension = 0;
  /// The stride, or with a descriptor the size of an element. Zero if the descriptor holds that too.
  std::int64_t bytes = 0;
};

} // namespace f90cuda::ir
