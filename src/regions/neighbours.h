// Picks the runs of neighbouring statements that may be worth making into one region.
#pragma once

#include "regions/search.h"

namespace f90cuda::regions {

/// The runs that begin with the first of `statements`, shortest first. In each, all the `regions` are simple
/// nests of one depth that are linked by the arrays they use, and the other statements only set scalars.
std::vector<std::size_t> fusibleLengths(std::span<const ir::Stmt> statements,
                                        const std::vector<FoundRegion> &regions);

} // namespace f90cuda::regions
