// A region's kernels, and the order in which its launcher runs them.
#pragma once

#include "analysis/scalars.h"
#include "transform/draft.h"

namespace f90cuda::transform {

enum class Schedule : std::uint8_t {
  Map,       ///< Runs the body for each iteration. There is one of these for a device, and one for the CPU.
  Rows,      ///< Each iteration holds a reduction or a ragged loop, which threads may share.
  Histogram, ///< Iterations add to the elements of one array.
  Drawing,   ///< Iterations take random numbers.
};

struct BandLoop {
  ir::Range range;
  bool parallel = true;
  bool rectangular = true;             ///< Its bounds do not depend on the loops around it.
  const ir::Variable *trips = nullptr; ///< The most iterations that it makes, which the launcher works out.
};

/// Values from one chosen iteration: the one with the best key or, without a key, the last to set `found`.
struct Selection {
  const ir::Variable *key = nullptr;
  ir::Op comparison = ir::Op::Greater;
  analysis::VariableList values;
  const ir::Variable *found = nullptr;
};

/// An array of which each iteration of a single loop uses the next element and no other.
struct StreamUse {
  ir::ExprPtr element;
  bool loaded = false;
  bool stored = false;
};

struct Kernel {
  Schedule schedule = Schedule::Map;
  bool forCpu = false; ///< Of a Map.
  ir::Location location;
  std::vector<BandLoop> band;    ///< Outermost first.
  std::vector<int> fastestFirst; ///< The parallel loops, by how well they suit neighbouring threads.
  ir::Body body;                 ///< One iteration.
  analysis::VariableList privates;
  analysis::VariableList keepEntryValue;
  analysis::VariableList privateArrays;
  analysis::VariableList scattered;
  std::vector<analysis::Reduction> reductions; ///< For Rows, those of the inner loop.
  std::vector<Selection> selections;
  std::vector<StreamUse> streams;
  std::vector<ir::ExprPtr> prefetches;
  ir::ExprPtr
      leadingStore; ///< An element that a nest's first iteration stores, on whose row warps may be aligned.
  int lanes = 1;
  int batch = 1;
  ir::ExprPtr draws;
  std::size_t innerLoop = 0;            ///< For Rows, its position in `body`.
  bool inLockstep = false;              ///< On the CPU; see lockstep.h.
  int widestBlock = 0;                  ///< On a device, if neighbouring rows share cache lines.
  bool speculates = false;              ///< It has the checks of speculation.h.
  bool limitsTrips = false;             ///< Among them is one of the trips of inner loops.
  analysis::VariableList checkedArrays; ///< Host arrays whose accesses are held against their footprints.
  ir::ExprPtr redoRowIf; ///< For Rows: when a row's totals show that their order may have mattered.
  bool isSearch = false; ///< On the CPU: it may stop once all its reductions are decided.
  bool uniformRows = false;
  bool adjacentRows = false; ///< Neighbouring rows, and not a row's entries, are neighbours in memory.
};

/// The launcher's statements are scalar ones. A Block whose value is the intrinsic "launch" runs the kernel
/// that its argument numbers; another Block calls the library routine that its value names.
struct Plan {
  std::deque<Kernel> kernels;
  ir::Body cpu;
  ir::Body device;
  ir::ExprPtr parallelism; ///< Precomputable: the iterations of the widest device kernel.
  /// Precomputable: whether the device's kernels have iterations enough for the length of their inner loops.
  ir::ExprPtr wideEnough;
};

/// The kernel that a launcher's statement runs, or null.
const Kernel *launchedBy(const Plan &plan, const ir::Stmt &step);
/// The band as the CPU nests it, outermost first: by locality where the loops may be swapped, else as
/// written.
std::vector<const BandLoop *> cpuOrder(const Kernel &kernel);
/// Whether a private array goes in registers or local memory, and not in a block of memory for all the
/// workers.
bool isLocalArray(const ir::Variable &array);
bool hasCopyForEachWorker(const Kernel &kernel, const ir::Variable &array);

/// For a parallelised draft. Throws a Refusal.
Plan planKernels(Draft &draft);
/// Runs a draft as it is, on one thread.
Plan planOneThread(Draft &draft);

} // namespace f90cuda::transform
