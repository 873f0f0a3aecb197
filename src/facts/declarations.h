// Which declarations and types to believe. Regions and the host's notices both go by this.
#pragma once

#include "f90cuda/abi/trust.h"
#include "ir/variable.h"

namespace f90cuda::facts {

/// Of an array that is a variable or a component, whatever leads to it.
Trust trustOf(const ir::Variable &array);

/// No allocatable or pointer component at any depth, so that an array of it holds data and nothing else.
bool isPlain(const ir::Type &type);

} // namespace f90cuda::facts
