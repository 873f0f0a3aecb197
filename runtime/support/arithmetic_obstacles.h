// Whether the program depends on floating-point traps, modes or flags, which kernels do not reproduce. For
// the initial thread only.
#pragma once

namespace f90cuda::runtime {

/// If the process's libraries have changed, looks among them for OpenMP and for readers of the flags.
void rescanLibraries();
/// Why no region can leave its original code now, or null.
const char *arithmeticObstacle();

} // namespace f90cuda::runtime
