// Generated C++ and CUDA to object files.
#pragma once

#include "driver/cached_step.h"
#include "driver/command_line.h"
#include "driver/cuda.h"
#include "driver/placeholders.h"
#include "driver/toolchain.h"

#include <stdexcept>

namespace f90cuda::driver {

/// A fault of f90cuda's own, after which gfortran can still compile the file.
struct InternalFailure : std::runtime_error {
  InternalFailure(const std::string &what, std::string toolOutput)
      : std::runtime_error(what), details(std::move(toolOutput)) {}
  std::string details;
};

/// Throws an InternalFailure unless the tool succeeded.
void require(const Completion &completion, const std::string &failure);
/// nvcc hands paths to a shell, so it must see only plain, relative ones.
Command inFolder(const Toolchain &tools, const std::string &folder, std::string purpose, Arguments arguments);
/// The start of a tool's output, for a warning.
std::string firstLines(const std::string &text, int count);

struct KernelFiles {
  std::filesystem::path folder;
  std::string stem; ///< Of STEM.cpp and STEM.cu, which are edited in place.
  std::string unit;
  bool withCuda = false;
  Arguments cxxFlags; ///< Beyond those that the command line implies.
};

/// Compiles `source`, of the folder, against the runtime's headers.
Command cxxCommand(const Toolchain &tools, const std::filesystem::path &folder, std::string purpose,
                   const Arguments &flags, const std::string &source, const std::string &object);

/// Runs g++ and nvcc side by side, unless the cache has their results.
class KernelCode {
public:
  KernelCode(const CommandLine &line, const Toolchain &tools, KernelFiles files);
  /// The names of the objects, in the folder. Throws InternalFailure.
  Arguments finish();
  /// Why there is no code for a GPU, though that was wanted. The kernels still run on the CPU.
  const std::optional<InternalFailure> &deviceFailure() const { return deviceFailure_; }

private:
  void startPtx(const Arguments &hostCompiler);
  std::string finishPtx();
  void finishDeviceCode();

  const Toolchain &tools_;
  KernelFiles files_;
  std::string cuda_, cpp_;
  Placeholders placeholders_;
  CudaCommands commands_;
  std::optional<CachedStep> cxx_, nvcc_;
  std::optional<InternalFailure> deviceFailure_;
};

/// An nvcc that fails on one source mostly fails on all, in the same words, so each failure is shown once.
void warnOfDeviceCode(const std::string &source, const InternalFailure &failure);

} // namespace f90cuda::driver
