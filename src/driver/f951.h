// What gfortran passes to f951, its compiler proper. That, and not the user's command, decides what a source
// means: spec files and wrapper scripts add flags, and gfortran puts folders in an order of its own.
#pragma once

#include "driver/process.h"

#include <string_view>

namespace f90cuda::driver {

/// f951's arguments, from what `gfortran -###` prints. Empty if it would not run.
Arguments f951Arguments(std::string_view listing);

/// The value of COMPILER_OPTIONS() under those arguments.
std::string compilerOptions(const Arguments &arguments);

} // namespace f90cuda::driver
