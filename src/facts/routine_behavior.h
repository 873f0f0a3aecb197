// What intrinsics, and the library routines that are known by name, do to the program's data.
#pragma once

#include "ir/intrinsics.h"

#include <optional>

namespace f90cuda::facts {

/// For an Intrinsic or a Call. Nothing for a procedure of the user's.
std::optional<ir::ArgumentEffect> argumentEffectOf(const ir::Expr &reference, bool isSubroutine);

} // namespace f90cuda::facts
