// What the code around a region may depend on, and a kernel would not give it. For the initial thread only.
#pragma once

namespace f90cuda::runtime {

/// Looks again at the process's libraries, if they have changed.
void noticeNewLibraries();
/// Why no region can leave its original code now, or null.
const char *environmentObstacle();

} // namespace f90cuda::runtime
