// The translator's files to one object file.
#pragma once

#include "driver/kernel_code.h"
#include "translate/protocol.h"

namespace f90cuda::driver {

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
  std::optional<InternalFailure> deviceFailure() const {
    return kernels_ ? kernels_->deviceFailure() : std::nullopt;
  }

private:
  void exposeSymbols(const std::vector<std::string> &symbols) const;
  void joinParts(const Arguments &parts, const std::string &object) const;

  const Toolchain &tools_;
  std::filesystem::path folder_;
  std::string unit_;
  bool lto_;
  std::optional<KernelCode> kernels_;
  std::optional<Process> linkage_;
  Arguments thunks_;
};

} // namespace f90cuda::driver
