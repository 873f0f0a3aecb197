// Block and grid shapes for the kernels of f90cuda/map.h.
#pragma once

#include "cost/machine_profile.h"
#include "f90cuda/abi/kernel.h"
#include "f90cuda/device/map.h"

namespace f90cuda {

/// From now on, the shapes below follow this part of a machine profile.
void configureShapes(const runtime::MachineProfile::Shapes &tuned);

/// A grid with a thread for each batch. Returns false when the launches so far have covered `grid`.
bool nextCoveringShape(const Layout &layout, Grid &grid, LaunchShape &shape, bool isFirst,
                       unsigned mostThreads = threadsPerBlock);

inline Index iterationsOf(const Grid &grid) { return grid.count[0] * grid.count[1] * grid.outer; }
/// The threads of a block, so few that every multiprocessor gets several blocks.
unsigned blockForLongIterations(const Grid &grid, int multiprocessors);
/// Leaves threads of each warp idle for as long as that makes more warps, and the GPU has room for them.
unsigned spreadFor(const Grid &grid, int multiprocessors);
/// A grid of at most `blocks` blocks of `threads` threads, which stride over the iterations.
LaunchShape stridingShape(const Layout &layout, const Grid &grid, Index blocks, unsigned threads);

} // namespace f90cuda
