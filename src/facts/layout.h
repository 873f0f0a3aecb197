// Where gfortran puts the components of a structure. tests/lit/outer/hidden_structures.f90 holds these rules
// against it.
#pragma once

#include "ir/variable.h"

#include <optional>

namespace f90cuda::facts {

// Each gives nothing where a size is not known.

std::optional<std::int64_t> offsetOf(const ir::DerivedType &type, const ir::Variable &member);
/// Of one element, with its padding.
std::optional<std::int64_t> elementBytesOf(const ir::Variable &variable);
/// In bytes, for an array whose bounds are constants. Its rank gives the size of the whole.
std::optional<std::int64_t> strideOf(const ir::Variable &array, int dimension);

} // namespace f90cuda::facts
