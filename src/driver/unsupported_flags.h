// Which of gfortran's flags leave a file to gfortran: all that are not known to be harmless.
#pragma once

#include "driver/command_line.h"

namespace f90cuda::driver {

enum class FlagEffect : std::uint8_t {
  Harmless,
  Execution,  ///< It adds checks, counters or outputs to the code, or changes what an operation does.
  Interfaces, ///< It changes how source is read, what types are, how data is laid out, or how calls are made.
  Unknown,
};

struct UnsupportedFlag {
  std::string flag;
  FlagEffect effect = FlagEffect::Unknown;

  /// Whether the front end still reads declarations as gfortran does, so that it can describe the modules.
  bool keepsInterfaces() const { return effect == FlagEffect::Execution; }
  std::string reason() const;
};

/// `given` are the user's flags, and `effective` are f951's, which have none for the linker. Of several
/// such flags, this is one that does not keep interfaces.
std::optional<UnsupportedFlag> findUnsupportedFlag(const Flags &given, const Flags &effective);

} // namespace f90cuda::driver
