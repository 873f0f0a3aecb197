// The machine profile that f90cuda-tune stores and the runtime loads. docs/tuning.md describes the file.
#pragma once

#include "cost/machine_profile.h"
#include "support/settings.h"

namespace f90cuda::runtime {

/// A profile, and the hardware that it was measured on. A name is empty if its figures are the defaults.
struct Tuning {
  MachineProfile machine;
  std::string cpu;
  std::string gpu;
};

/// The processor's model and its number of cores.
std::string cpuIdentity();
std::string gpuIdentity(const std::string &name, const GpuProperties &properties);

std::string toText(const Tuning &tuning);
/// Nothing if the text is damaged, or of another version.
std::optional<Tuning> parseTuning(std::string_view text);

/// Under the XDG cache directory. Empty if the environment names none.
std::string tuningPath(const VariableLookup &environment);
/// The defaults, unless the file is whole and is for this processor.
Tuning loadTuning(const std::string &path);
/// Once a GPU has started: its measured figures if it is the one that was tuned, or else derived ones.
MachineProfile profileFor(const Tuning &tuning, const std::string &gpuName, const GpuProperties &properties);

} // namespace f90cuda::runtime
