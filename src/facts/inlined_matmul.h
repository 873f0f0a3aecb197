// Which references to MATMUL gfortran writes out as loops. Those add from the first term to the last, whereas
// libgfortran has an order of its own.
#pragma once

#include "ir/program.h"

namespace f90cuda::facts {

/// With a larger extent, only a matrix times a vector may be written out.
constexpr std::int64_t largestInlinedExtent = 30;

/// Whether it surely does so with `call`, if the sizes allow.
bool isInlinedMatmul(const ir::Expr &call, const ir::Procedure &procedure);

} // namespace f90cuda::facts
