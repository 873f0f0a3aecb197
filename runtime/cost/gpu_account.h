// Decides when the program as a whole starts the GPU, uses it, and leaves it.
//
// The program may end at any moment, so a start or a new try is paid for in advance, out of what has surely
// been saved against the original code. While arrays are resident, everything that they cause is set against
// the GPU's gains: copies, notices, and the launchers of regions that stay on the host.
#pragma once

#include "cost/loop_progress.h"
#include "cost/time_model.h"

#include <map>

namespace f90cuda::runtime {

/// Seconds, for one execution.
struct Costs {
  double leastOriginal = 0; ///< The original code takes at least this long.
  double host = 0;          ///< At the best place there, and no more than `leastOriginal`.
  double gpu = 0;
  double upload = 0;
  double download = 0;
  double uploadAgain = 0; ///< Of what a run on the host would put out of date.
  double hostFetches = 0; ///< What the host fetched after the previous run.
  double newData = 0;     ///< A copy of the arrays that it is the first to store.
  double setUp = 0;       ///< Once only, as for loading a library.

  double gain() const { return host - gpu; }
};

class GpuAccount {
public:
  enum class Stage : std::uint8_t { Unstarted, Starting, InUse, Left };
  Stage stage() const { return stage_; }

  /// Against the original code.
  void save(double seconds) { savings_ += seconds; }
  /// A loop whose end can be foreseen starts a trip. If its earlier ones show that the rest will gain far
  /// more than a start costs, part of that gain counts as saved already.
  void foresee(const MachineProfile &machine, Address loop, std::span<const LoopLimit> limits);
  bool wantsForesight() const { return stage_ == Stage::Unstarted && !hasForeseen_ && missedGain_ > 0; }
  /// Whether this execution may go to the GPU. If not, it counts towards the time when one may.
  bool admits(const MachineProfile &machine, const Costs &costs);
  /// Whether the savings cover the set-up, with what this execution alone would save.
  bool affordsSetUp(const Costs &costs) const;
  void ranOnGpu(const Costs &costs);
  /// For what the use of the GPU has caused, besides its own runs.
  void charge(double seconds);
  void noteResident(std::size_t bytes) { peakResidentBytes_ = std::max(peakResidentBytes_, bytes); }
  /// True once, when the costs have outgrown the gains. All data must then return to the host.
  bool decidesToLeave(const MachineProfile &machine);

private:
  bool begins(const MachineProfile &machine, const Costs &costs);
  bool awaitsStart(const Costs &costs);
  bool returns(const Costs &costs);

  Stage stage_ = Stage::Unstarted;
  double savings_ = 0;
  double missedGain_ = 0; ///< What the GPU would have gained, since the program's start or its last stay.
  double startLeft_ = 0;  ///< Of the start in the background, by the estimates of what ran meanwhile.

  struct Progress {
    LoopProgress clocks;
    double missedGain = 0;
  };
  std::map<Address, Progress> loops_; ///< At the start of their latest trips.
  double longestUpload_ = 0;
  bool hasForeseen_ = false;

  double deficit_ = 0; ///< By how much this stay's recent costs exceed its recent gains.
  double profit_ = 0;  ///< Of this stay.
  std::size_t peakResidentBytes_ = 0;
  double lastLoss_ = 0;      ///< Of the previous stay.
  double backOffFactor_ = 0; ///< The missed gain must be this many times that loss before the next stay.
};

} // namespace f90cuda::runtime
