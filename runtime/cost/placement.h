// Where `auto` runs each execution. It sees estimates and never a clock, so every run decides alike.
//
// One pass over an array never repays its copy, and a time loop repays it a thousandfold. So each move
// follows the ski-rental rule: add up what not moving has lost, and move once that would have paid for the
// move. The rule is applied to each region and its data, and to the program as a whole, for which it pays the
// GPU's start-up and notices when the copies outweigh all of the gains. A move that has to be made again
// waits longer each time.
#pragma once

#include "cost/estimates.h"

namespace f90cuda::runtime {

/// What placement remembers of one region.
struct Ledger {
  Traffic pulledBack;      ///< Of what it wrote on the GPU, since its last decision. The tracker adds to it.
  double expectedPull = 0; ///< What that cost for each run when it last went home.
  double lostOnHost = 0;
  double lostOnGpu = 0;
  double patienceOnHost = 1; ///< How many times over a move must be paid for.
  double patienceOnGpu = 2;
};

struct Demand {
  Work work;
  Residency residency;
  int threadLimit = 1;
  bool gpuPossible = false;
  Traffic copiedSoFar;           ///< By the whole program, in both directions.
  std::size_t mirroredBytes = 0; ///< Of the whole program.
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
      : machine(profile), leastWork_(runtime::leastWork(profile)), toll_(profile.gpu.startUp) {}

  Decision decide(Ledger &ledger, const Demand &demand);
  /// Operations below which a region is not worth a decision, while nothing is on a device.
  std::int64_t leastWork() const;

  MachineProfile machine;

private:
  struct Costs;
  int usefulThreads(const Work &work, int limit);
  int affordableThreads(const Work &work, int limit);
  bool canStartEarly(const Costs &costs, const Work &work);
  bool programMayUseGpu(const Costs &costs, const Demand &demand);
  static bool regionWantsGpu(Ledger &ledger, const Costs &costs);

  std::int64_t leastWork_;
  /// A large loop leaves its data in the caches of many cores, so the small ones after it take threads too,
  /// for as long as its gain covers them.
  double spareForFollowers_ = 0;
  int threadsCreated_ = 1;
  double lostWithoutThreads_ = 0;

  bool hasStarted_ = false;
  double savedInLongLoops_ = 0; ///< By threads, before the start.
  double toll_;                 ///< What the host has yet to lose before the GPU is considered.
  double deficit_ = 0;          ///< By how much recent copies exceed recent gains.
  double profit_ = 0;           ///< Gains less copies, since the toll was paid.
  double patience_ = 1;
  std::size_t peakMirroredBytes_ = 0;
  Traffic copiesSeen_;
};

} // namespace f90cuda::runtime
