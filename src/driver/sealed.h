// Foreign routines that can reach nothing but their arguments. docs/internals/residency.md says what they are
// for.
#pragma once

#include "driver/object_file.h"

namespace f90cuda::driver {

/// One input of the linker: its objects, or nothing if the driver cannot see inside it.
using LinkerInput = std::optional<std::vector<ObjectSummary>>;

/// The functions that are sealed whichever definition the linker picks. `inputs` are in the linker's order.
std::set<std::string> findSealedRoutines(const std::vector<LinkerInput> &inputs);

} // namespace f90cuda::driver
