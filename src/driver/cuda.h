// Which GPUs the device code is compiled for.
#pragma once

#include "driver/command_line.h"
#include "driver/toolchain.h"

#include <set>
#include <stdexcept>

namespace f90cuda::driver {

/// Compute capabilities, as in 90.
using Architectures = std::set<int>;

/// Reads "90", "sm_90", "compute_90" and "9.0", between commas, semicolons or white space. Throws
/// std::runtime_error on anything else.
Architectures parseArchitectures(const std::string &list);

/// nvcc's flags for PTX of the oldest architecture that it and the kernels support, and for machine code of
/// those requested and of those present. Throws std::runtime_error if a requested one is not supported.
Arguments architectureFlags(const Architectures &supported, const Architectures &requested,
                            const Architectures &present);

struct UnusableNvcc : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool wantsDeviceCode(const CommandLine &line);
/// nvcc and its flags, for the two steps between which the PTX is repaired.
struct CudaCommands {
  Arguments toPtx;
  Arguments toImage;
  std::string identity; ///< All else that decides what nvcc makes of a file.
};
/// Throws std::runtime_error if nvcc cannot do what the user asks.
CudaCommands cudaCommands(const CommandLine &line, const Toolchain &tools);
/// Throws likewise, but not for an nvcc that is of no use at all. That is worth only a warning.
void checkArchitectures(const CommandLine &line, const Toolchain &tools);
/// To try in place of the gcc on PATH: nvcc cannot read the headers of one that is much newer or older.
Arguments otherHostCompilers();

} // namespace f90cuda::driver
