// What F90CUDA_PROFILE reports. docs/profiling.md describes the format.
#pragma once

#include "report/notes.h"
#include "support/places.h"
#include "support/stopwatch.h"
#include "support/traffic.h"

#include <optional>

namespace f90cuda::runtime {

struct RegionRecord : SourceLines {
  std::array<std::uint64_t, 4> runs = {}; ///< By Place.
  double seconds = 0;                     ///< Of the runs that were not the original code's.
  double predictedSeconds = 0;            ///< Of those on the CPU and the GPU.
  double bytes = 0;                       ///< That the timed runs were estimated to load and store.
  std::uint64_t bytesToDevice = 0;
  std::uint64_t heldRuns = 0; ///< Their launches were merged, and are not yet in `seconds`.

  std::uint64_t estimates = 0; ///< The executions that got as far as the choice of a place.
  double iterations = 0;       ///< The parallel ones, of all those.
  double gpuSeconds = 0;       ///< The model's time for all those on a GPU.
  Stack callers;               ///< Of one of them.

  struct Explanation {
    std::uint64_t runs = 0;
    std::string details; ///< Of the latest: the values or arrays that made it decline.
  };
  std::map<std::string, std::uint64_t, std::less<>> declined; ///< Runs of the original code, by reason.
  std::map<std::pair<Place, std::string>, Explanation> explanations; ///< All runs.
  std::string pendingDetails;

  void countOriginalRun(std::string_view reason);
  double width() const { return estimates == 0 ? 0 : iterations / static_cast<double>(estimates); }
};

enum class Direction : std::uint8_t { ToDevice, ToHost };

/// Why data had to move.
enum class Need : std::uint8_t {
  Other,
  Region,
  Read,
  Change,
  Anything,
  ForeignCall,
  ForeignCaller,
  UnknownCaller,
  Message,
  Result,
  Temporary,
  Retreat
};

struct NeedText {
  const char *code;
  const char *clause; ///< Continues "the host at FILE:LINE".
  const char *remedy;
};
NeedText textOf(Need need);

/// The copies of one array in one direction that one place in the program caused.
struct Transfer {
  std::string array;
  Direction direction = Direction::ToDevice;
  std::string cause;
  Traffic traffic;
  double predictedSeconds = 0;
  Need need = Need::Other;
  SourceLines place;
  CallChain chain; ///< Of one of them, if host code asked.
};

/// The host's time in one loop, or on one line outside loops.
struct HostTime {
  SourceLines place;
  std::string procedure;
  std::string library; ///< If it is spent in that.
  double seconds = 0;
};

/// A change that would gain time.
struct Advice : Obstacle {
  double gainSeconds = 0; ///< At most.
};

struct RunProfile {
  static constexpr int version = 1;
  std::string target;
  std::string gpu; ///< Its name, if one was started.
  std::optional<int> rank;
  ActivityTimes times{};
  Traffic toDevice;
  Traffic toHost;
  std::uint64_t launches = 0;
  std::vector<RegionRecord> regions;
  std::vector<Transfer> transfers;
  std::vector<HostTime> host; ///< The costliest first.
  std::vector<Advice> advice; ///< The best first.
  Notes notes;
  double forecastSeconds = 0; ///< Of the whole run with a GPU, if it had none.
  bool knowsCopies = false;   ///< It has used a device, real or not.
  std::uint64_t oversubscribedRuns = 0;
  bool tuned = false; ///< Whether the estimates come from a stored machine profile.

  double secondsOf(Activity activity) const { return times[static_cast<int>(activity)]; }
  double totalSeconds() const;
};

bool inSourceOrder(const RegionRecord &a, const RegionRecord &b);
std::string toJson(RunProfile profile);

} // namespace f90cuda::runtime
