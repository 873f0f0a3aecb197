// Lowered code and plans as text, for --emit-passes and for tests. docs/internals/guide.md explains it.
#pragma once

#include "loops/planned_region.h"

namespace f90cuda::loops {

std::string toString(Statements statements);
std::string toString(const Region &region);
std::string toString(const Kernel &kernel);
std::string toString(const Footprints &footprints);
/// As far as it has been filled in.
std::string toString(const PlannedRegion &planned);

} // namespace f90cuda::loops
