// What F90CUDA_PROFILE reports. docs/runtime.md describes the format.
#pragma once

#include "support/places.h"
#include "support/source_lines.h"
#include "support/traffic.h"

#include <array>
#include <map>
#include <string>
#include <vector>

namespace f90cuda::runtime {

struct RegionRecord : SourceLines {
  std::array<std::uint64_t, 4> runs = {}; ///< By Place.
  double seconds = 0;                     ///< Of the runs that were not the original code's.
  double predictedSeconds = 0;            ///< Of those on the CPU and the GPU.
  double bytes = 0;                       ///< That the timed runs were estimated to load and store.
  std::uint64_t bytesToDevice = 0;
  std::map<std::string, std::uint64_t, std::less<>> declined; ///< Runs of the original code, by reason.
  std::map<std::pair<Place, std::string>, std::uint64_t> explanations; ///< All runs, for the table only.

  void countOriginalRun(std::string_view reason);
};

enum class Direction : std::uint8_t { ToDevice, ToHost };

/// The copies of one array in one direction that one place in the program caused.
struct Transfer {
  std::string array;
  Direction direction = Direction::ToDevice;
  std::string cause;
  Traffic traffic;
  double predictedSeconds = 0;
};

struct RunProfile {
  static constexpr int version = 1;
  std::string target;
  std::string gpu; ///< Its name, if one was started.
  Traffic toDevice;
  Traffic toHost;
  std::uint64_t launches = 0;
  std::vector<const RegionRecord *> regions;
  std::vector<Transfer> transfers; ///< For the table only.
  std::uint64_t oversubscribedRuns = 0;
  bool tuned = false; ///< Whether the estimates come from a stored machine profile.
};

bool inSourceOrder(const RegionRecord *a, const RegionRecord *b);
std::string toJson(RunProfile profile);

} // namespace f90cuda::runtime
