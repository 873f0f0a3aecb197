// One Fortran source to one object file.
#pragma once

#include "driver/command_line.h"
#include "driver/toolchain.h"
#include "ir/remark.h"

namespace f90cuda::driver {

/// Translates the source if it can, and leaves it to gfortran if not. Prints the diagnostics, adds to
/// `remarks`, and returns the exit status.
int compileFortran(const CommandLine &line, Toolchain &tools, const Input &source, const std::string &object,
                   std::vector<ir::Remark> &remarks);

/// Has gfortran compile a source of any language as it is.
int compileUnchanged(const CommandLine &line, const Toolchain &tools, const Input &source,
                     const std::string &object);

} // namespace f90cuda::driver
