// The methods of a kernel's struct, which the runtime's template for its schedule calls.
#pragma once

#include "codegen/kernel/iteration.h"

namespace f90cuda::codegen {

void writeMethods(const loops::DeviceMap &map, IterationWriter &iteration);
void writeMethods(const loops::CpuNest &nest, IterationWriter &iteration);
void writeMethods(const loops::Rows &rows, IterationWriter &iteration);
void writeMethods(const loops::Histogram &, IterationWriter &iteration);
void writeMethods(const loops::Drawing &, IterationWriter &iteration);
void writeMethods(const loops::Fronts &fronts, IterationWriter &iteration);
void writeMethods(const loops::Levels &levels, IterationWriter &iteration);
void writeMethods(const loops::Teams &teams, IterationWriter &iteration);

} // namespace f90cuda::codegen
