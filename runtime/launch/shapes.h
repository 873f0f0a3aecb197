// Block and grid shapes for the kernels of f90cuda/map.h.
#pragma once

#include "cost/machine_profile.h"
#include "f90cuda/abi/kernel.h"
#include "f90cuda/device/map.h"

namespace f90cuda {

/// From now on, the shapes below follow this part of a machine profile.
void configureShapes(const runtime::MachineProfile::Shapes &tuned);

/// A grid with a thread for each batch. Returns false when the launches so far have covered `grid`.
bool nextCoveringShape(const Layout &layout, Grid &grid, LaunchShape &shape, bool isFirst);
/// A grid of at most `blocks` blocks of `threads` threads, which stride over the iterations.
LaunchShape stridingShape(const Layout &layout, const Grid &grid, Index blocks, unsigned threads);

} // namespace f90cuda
