// Finds the arrays that a region may be given twice, as in `call add(x, y, x)`. Fortran forbids that, but
// programs do it, and it is harmless where each element is read only to be stored.
#pragma once

#include "loops/interface.h"

namespace f90cuda::regions {

/// Gives each such stored argument a family.
std::vector<loops::ExactAlias> findExactAliases(std::vector<loops::Argument> &arguments,
                                                const loops::Region &region);

} // namespace f90cuda::regions
