// Which scalars some statements read before they assign them, and which they surely assign.
#pragma once

#include "loops/changes.h"

namespace f90cuda::analysis {

struct ScalarFlow {
  loops::VariableSet exposed;  ///< May be read before they are assigned.
  loops::VariableSet assigned; ///< Assigned on every path to the end.
};

ScalarFlow scalarFlow(loops::Statements statements);

} // namespace f90cuda::analysis
