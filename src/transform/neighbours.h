// Picks the runs of neighbouring statements that may be worth making into one region.
#pragma once

#include "transform/regions.h"

#include <span>

namespace f90cuda::transform {

/// The region's kernel, if it has just one, in which every loop is parallel and every iteration is alike.
const Kernel *simpleKernel(const PlannedRegion &region);

/// The runs that begin with the first of `statements`, shortest first. In each, all the `regions` are simple
/// nests of one depth that are linked by the arrays they use, and the other statements only set scalars.
std::vector<std::size_t> fusibleLengths(std::span<const ir::Stmt> statements,
                                        const std::vector<PlannedRegion> &regions);

} // namespace f90cuda::transform
