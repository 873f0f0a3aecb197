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
  /// `effective` are f951's flags.
  GeneratedCode(const CommandLine &line, const Flags &effective, const Toolchain &tools, const Input &source,
                const translate::Request &request, const translate::Reply &reply);
  /// The bytes of the object file.
  std::string join();
  /// Why the object has no code for a GPU, though that was wanted. Its kernels still run on the CPU.
  const std::optional<InternalFailure> &deviceFailure() const { return deviceFailure_; }

private:
  void finishDeviceCode();
  void joinParts(const Arguments &parts, const std::string &object) const;
  Command inFolder(std::string purpose, Arguments arguments) const;

  const Toolchain &tools_;
  std::filesystem::path folder_;
  std::string unit_;
  bool lto_;
  std::optional<Process> cxx_, nvcc_;
  Arguments toImage_;
  std::optional<InternalFailure> deviceFailure_;
};

} // namespace f90cuda::driver
