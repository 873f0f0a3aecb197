// A kernel also runs the iterations after the one in which the original takes an error branch. Their data may
// be anything, so whatever could then fault or go on for ever is checked, and abandons the region instead.
// The checks are those of the runtime's speculation.h.
#pragma once

#include "transform/plan.h"

namespace f90cuda::transform {

/// Intrinsics whose names start with this are members of the iteration's Speculation.
constexpr std::string_view speculationCheck = "speculation.";

/// Adds the checks to a kernel of `loop`, a nest of the draft. Returns whether it needed any.
bool checkSpeculation(const Draft &draft, const ir::Stmt &loop, Kernel &kernel);

} // namespace f90cuda::transform
