// Where `auto` runs each execution. It sees estimates and counts, and never a clock, so every run decides
// alike.
//
// One pass over an array never repays its copy, and a time loop repays it a thousandfold. So a region moves
// by the ski-rental rule: add up what not moving has lost, and move once that would have paid for the move. A
// move that has to be made again waits longer each time.
#pragma once

#include "cost/gpu_account.h"
#include "cost/host_choice.h"
#include "cost/work_filter.h"

namespace f90cuda::runtime {

/// What placement remembers of one region.
struct RegionHistory {
  Traffic hostFetches; ///< Of what it wrote on the GPU, since its last decision. The tracker adds to it.
  double expectedFetches = 0; ///< What that cost for each run when it last left the GPU.
  double lostOnHost = 0;
  double lostOnGpu = 0;
  double hysteresisOnHost = 1; ///< How many times over a move must be paid for.
  double hysteresisOnGpu = threshold::firstHysteresisOnGpu;
  bool awaitsGpu = false;     ///< The host has had to wait for its result.
  bool isLibraryCall = false; ///< The original code is all that the host has for it.
  double setUp = 0;           ///< What its next run on the GPU would cost once only.
  double lostBeforeSetUp = 0;
  int setUpsSeen = 0;
  double lostToCopies = 0; ///< For the profile: on the host, where it ran only to spare copies.
};

struct PlacementRequest {
  Work work;
  Footprints footprints;
  Residency residency;
  int threadLimit = 1;
  bool gpuPossible = false;
  std::size_t residentBytes = 0; ///< Of the whole program.
  bool originalIsThreaded = false;
};

struct Decision {
  bool gpu = false;
  Place host = Place::Original; ///< Otherwise, or if the GPU turns out not to be there.
  int threads = 1;
  const char *why = nullptr; ///< The GPU is used or not, if it was possible. For the profile.
};

class Placement {
public:
  explicit Placement(const MachineProfile &profile)
      : machine(profile), filter_(runtime::leastWork(profile)) {}

  Decision decide(RegionHistory &history, const PlacementRequest &request);
  /// Operations below which a region is not worth a decision, while nothing is on a device.
  std::int64_t leastWork() const;
  GpuAccount::Stage gpuStage() const { return gpu_.stage(); }

  /// Whether the launcher's cost is lost in that of the work, which is empty if it declined before an
  /// estimate.
  bool isWorthAsking(const Work &work) const;
  /// A launcher has left its execution to the original code, and so many further ones will be skipped.
  void chargeLauncher(const Work &work, std::uint32_t skips, bool anyResident);
  void foresee(Address loop, std::span<const LoopLimit> limits) { gpu_.foresee(machine, loop, limits); }
  bool wantsForesight() const { return gpu_.wantsForesight(); }
  void chargeHostCalls(int count) { gpu_.charge(count * threshold::hostCall); }
  /// Takes the whole program's copies so far. True once, when all data must leave the GPU.
  bool decidesToLeaveGpu(Traffic copiedSoFar, std::size_t residentBytes);

  MachineProfile machine;

private:
  Costs costsOf(RegionHistory &history, const PlacementRequest &request, const HostPlan &host) const;
  void decideOnGpu(RegionHistory &history, const Costs &costs, Decision &decision);
  bool affordsSetUp(RegionHistory &history, const Costs &costs) const;
  static bool regionWantsGpu(RegionHistory &history, const Costs &costs);

  HostChoice host_;
  GpuAccount gpu_;
  WorkFilter filter_;
  Traffic copiesSeen_;
  int setUps_ = 0;
};

} // namespace f90cuda::runtime
