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

/// Compiles the host Fortran, the C++ and the CUDA side by side, and joins them. Throws InternalFailure.
class GeneratedCode {
public:
  /// Returns once gfortran is done with the module files. g++ and nvcc may still be running.
  GeneratedCode(const CommandLine &line, const Toolchain &tools, const Input &source,
                const translate::Request &request, const translate::Reply &reply);
  /// The bytes of the object file.
  std::string join();

private:
  Command inFolder(Arguments arguments) const;

  const Toolchain &tools_;
  std::filesystem::path folder_;
  std::string unit_;
  std::optional<Process> cxx_, nvcc_;
  Arguments toImage_;
};

} // namespace f90cuda::driver
