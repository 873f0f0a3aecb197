// How far an array's declaration can be believed. The compiler's rule is in src/ir/declarations.h.
#pragma once

#include <cstdint>

namespace f90cuda {

/// Up to True, all of the declared elements are memory.
enum class Trust : std::uint8_t {
  Whole,       ///< It is all of a variable. Subscripts with known bounds may run on through its COMMON block.
  Token,       ///< As `x(1)` in COMMON: old programs reach any memory by an offset from one.
  True,        ///< The bounds come from a descriptor, or it is part of a variable.
  Pointee,     ///< Likewise, but it is reached through a pointer, which may dangle while it is not used.
  Declared,    ///< An explicit-shape dummy, whose actual argument may be smaller or larger.
  AssumedSize, ///< The last upper bound means nothing.
};

} // namespace f90cuda
