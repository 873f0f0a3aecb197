// What the environment asks of the runtime.
#pragma once

#include "support/line_list.h"
#include "support/mpi_rank.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace f90cuda::runtime {

/// The values of F90CUDA_TARGET.
enum class TargetMode : std::uint8_t { Auto, Serial, Cpu, Gpu, Sim };

std::optional<TargetMode> parseMode(std::string_view name);
const char *nameOf(TargetMode mode);

struct Settings {
  TargetMode mode = TargetMode::Auto;
  bool forecasts = false; ///< On sim: threads run the regions, in the device's memory.
  bool profileTable = false;
  std::string profilePath; ///< Absolute, and with the rank in it. Empty if no file is wanted.
  std::size_t simMemory = SIZE_MAX;
  bool simStandsForGpu = false;   ///< Under `auto`.
  std::optional<int> threadCount; ///< From OMP_NUM_THREADS.
  std::optional<int> threadLimit; ///< From OMP_THREAD_LIMIT.
  bool threadsSpin = true;
  std::optional<MpiRank> rank;
  bool verify = false;
  std::optional<double> verifyTolerance;
  LineList serialLines;
  bool mergesLaunches = true;

  bool profiling() const { return profileTable || !profilePath.empty(); }
};

/// Stops the program if a value makes no sense.
Settings readSettings(const VariableLookup &environment);

} // namespace f90cuda::runtime
