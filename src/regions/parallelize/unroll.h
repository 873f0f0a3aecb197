// Writes out loops of a few trips, so that their subscripts become constants.
#pragma once

#include "loops/changes.h"

namespace f90cuda::regions {

/// Of the short loops with constant bounds, at any depth, those that are `wanted`.
loops::Body unrolled(const loops::Body &body, const std::function<bool(loops::Loop)> &wanted);

} // namespace f90cuda::regions
