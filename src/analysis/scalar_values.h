// Forward substitution: integer and logical scalars give way to the expressions that they were last given, so
// that subscripts are in terms of loop indices.
//
//     m = i - 1;  a(i) = b(m)    =>    m = i - 1;  a(i) = b(i - 1)
#pragma once

#include "loops/stmt.h"

namespace f90cuda::analysis {

/// Leaves the scalars that hold an element, so that nothing is loaded more often than it was.
loops::Body withScalarsSubstituted(loops::Body body);

/// Substitutes those too. The result is only for analysis.
loops::Body withScalarsSpelledOut(loops::Body body);

} // namespace f90cuda::analysis
