// Sends a file's calls of BLAS, LAPACK and FFTW to the runtime. See docs/internals/served-calls.md.
#pragma once

#include "driver/toolchain.h"

namespace f90cuda::driver {

/// Makes `folder`/host.o call thunks, and returns the object that has them, if any. Without objcopy it does
/// nothing, and the calls bring their arguments back.
Arguments addLibraryThunks(const Toolchain &tools, const std::filesystem::path &folder,
                           const std::string &unit, bool mayUseGpu);

} // namespace f90cuda::driver
