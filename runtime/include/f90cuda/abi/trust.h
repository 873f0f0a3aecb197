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

/// The enumerator, as generated code spells it.
constexpr const char *spellingOf(Trust trust) {
  switch (trust) {
  case Trust::Whole: return "Whole";
  case Trust::Token: return "Token";
  case Trust::True: return "True";
  case Trust::Pointee: return "Pointee";
  case Trust::Declared: return "Declared";
  case Trust::AssumedSize: return "AssumedSize";
  }
  return "";
}

} // namespace f90cuda
