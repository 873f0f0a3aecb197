// The translator's files to one object file.
#pragma once

#include "driver/command_line.h"
#include "driver/toolchain.h"
#include "translate/protocol.h"

#include <stdexcept>

namespace f90cuda::driver {

/// A fault of f90cuda's own, after which gfortran can still compile the file.
struct InternalFailure : std::runtime_error {
  InternalFailure(const std::string &what, std::string toolOutput)
      : std::runtime_error(what), details(std::move(toolOutput)) {}
  std::string details;
};

/// Compiles the host Fortran, the C++ and the CUDA side by side, and joins them. Returns the bytes of the
/// object, or throws InternalFailure.
std::string compileGeneratedCode(const CommandLine &line, const Toolchain &tools, const Input &source,
                                 const translate::Request &request, const translate::Reply &reply);

} // namespace f90cuda::driver
