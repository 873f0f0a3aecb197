// Interval expressions as C++, for the runtime's Interval class.
#pragma once

#include "loops/intervals.h"

namespace f90cuda::codegen {

std::string textOf(const loops::IntervalExpr &interval);
std::string textOf(const loops::AffineInterval &interval);
/// `first, last, step`
std::string textOf(const loops::IntervalRange &range);

} // namespace f90cuda::codegen
