// Linking, by gfortran, with the runtime.
#pragma once

#include "driver/command_line.h"
#include "driver/waiting_loops.h"

namespace f90cuda::driver {

/// The linker's options that send calls of malloc and its like through the runtime.
Arguments heapWrapping();

/// `inputs` are those of the command line, with each source replaced by its object. Returns the exit status.
int link(const CommandLine &line, const std::vector<Input> &inputs, const Toolchain &tools, Report &report);

} // namespace f90cuda::driver
