// Gives each iteration its own copy of a host array. If the host needs the final values, the last iteration
// stores them in the array as well. If there are many stores, it copies the array in and out instead.
//
//     do j;  w(i) = e;  ...    =>    do j;  if (j == last) w(i) = e;  own(i) = e;  ...
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// `nest` is the analysis of `loop`, one of the region's. Throws a Refusal.
void privatize(const ir::Variable *array, loops::Stmt &loop, const analysis::NestAnalysis &nest,
               loops::Region &region);

} // namespace f90cuda::regions
