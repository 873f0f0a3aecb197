// An update that goes through a function's result becomes a plain one, which may be a reduction.
//
//     both = total + x;  ...  total = both    =>    total = total + x;  ...
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

void foldCopies(loops::Region &region);

} // namespace f90cuda::regions
