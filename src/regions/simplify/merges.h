// Spells a choice that keeps a scalar's value as an IF, the form in which reductions are known.
//
//     s = merge(e, s, c)    =>    if (c) s = e
#pragma once

#include "loops/stmt.h"

namespace f90cuda::regions {

void spellMergesAsIfs(loops::Body &body);

} // namespace f90cuda::regions
