// The programs and files that the driver works with, each looked for when it is first needed.
#pragma once

#include "driver/process.h"
#include "support/files.h"

#include <optional>

namespace f90cuda::driver {

/// The absolute path of a program on PATH, or of one named by its path.
std::optional<std::string> findProgram(const std::string &name);
/// Whether another f90cuda started this one, through a script or a link that it took for gfortran.
bool isNested();
/// F90CUDA_FC, or gfortran: the first on PATH that is not known to lead back to f90cuda. Like all here,
/// throws std::runtime_error if it is missing.
std::string findGfortran();

class Toolchain {
public:
  explicit Toolchain(bool isTimed = false) : timings_(isTimed) {}

  const std::string &gfortran() const { return gfortran_; }
  int gfortranVersion();
  static std::string cxx();
  static std::string linker();
  static std::optional<std::string> nvcc();
  /// One of f90cuda's own files: the translator, the runtime, its headers.
  static std::string privateFile(const std::string &name);

  /// Holds all temporary files of this run of the driver.
  const support::TemporaryFolder &scratch() const { return scratch_; }
  /// A command whose output is the user's to see. `purpose` is its name in --time-passes.
  Command loud(std::string purpose, Arguments arguments) const;
  Command quiet(std::string purpose, Arguments arguments) const;
  const support::Timings &timings() const { return timings_; }

private:
  std::string gfortran_ = findGfortran();
  support::TemporaryFolder scratch_;
  std::optional<int> gfortranVersion_;
  mutable support::Timings timings_;
};

} // namespace f90cuda::driver
