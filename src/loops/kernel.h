// A kernel: one iteration's statements, the loops around them, and how threads are to run those.
#pragma once

#include "loops/changes.h"

namespace f90cuda::loops {

struct BandLoop {
  Range range;
  bool parallel = true;
  bool rectangular = true;         ///< Its bounds do not depend on the loops around it.
  const Variable *trips = nullptr; ///< The most iterations that it makes, which the launcher works out.
};

enum class Combine : std::uint8_t { Sum, Product, Max, Min, And, Or, Xor, BitAnd, BitOr, BitXor };

struct Reduction {
  const Variable *variable;
  Combine combine;
};

/// Values from one chosen iteration: the one with the best key or, without a key, the last to set `found`.
struct Selection {
  const Variable *key = nullptr;
  Op comparison = Op::Greater;
  VariableList values;
  const Variable *found = nullptr;
};

/// An array of which each iteration of a single loop uses the next element and no other.
struct StreamUse {
  ExprPtr element;
  bool loaded = false;
  bool stored = false;
};

/// A device's thread runs the body for an iteration, or for a few.
struct DeviceMap {
  std::vector<StreamUse> streams;
  int lanes = 1;         ///< The elements of a stream that a thread loads at once.
  int batch = 1;         ///< The iterations that a thread takes at once.
  int widestBlock = 0;   ///< Set if neighbouring rows share cache lines.
  bool runsLong = false; ///< An iteration holds a long loop...
  bool diverges = false; ///< ...which the data ends.
  std::vector<ExprPtr> prefetches;
  ExprPtr leadingStore; ///< An element that the first iteration stores, on whose row warps may be aligned.

  /// Indices that are as wide as an address, so that nvcc sees which elements neighbours share.
  VariableSet wideIndices;
  bool hasNarrowForm = false;   ///< It is compiled with 32-bit offsets...
  bool hasWideForm = true;      ///< ...or with 64-bit ones, or both.
  bool limitsRegisters = false; ///< So that more threads fit.
  bool bypassesCache = false;   ///< For the shared arrays, which leaves the cache to the private ones.
  bool mayBeHeld = false;       ///< While it is small, its launch may wait for others...
  bool isMergeable = false;     ///< ...and share a kernel with those of its file.
};

/// A part of a body that neighbouring iterations run in lockstep, in SIMD lanes.
struct Phase;

/// Each lane runs these in turn.
struct EachLane {
  Body body;
  VariableList scalars; ///< The private ones that it uses.
  bool isSimd = false;
};

struct SharedLoop {
  Range range;
  bool hasFixedEnd = false; ///< Its last value is precomputable.
  std::vector<Phase> body;
};

struct SharedIf {
  ExprPtr condition;
  std::vector<Phase> taken;
  std::vector<Phase> otherwise;
};

struct Phase : Choice<EachLane, SharedLoop, SharedIf> {};

struct Lockstep {
  std::vector<Phase> phases; ///< The kernel's body, rearranged.
  VariableSet shared;        ///< The indices of the shared loops.
  VariableSet lasting;       ///< What one phase reads from an earlier one.
};

/// A CPU thread runs the loops over its part of the band.
struct CpuNest {
  std::vector<int> order; ///< The band's levels as they nest, outermost first.
  bool isSearch = false;  ///< It may stop once all its reductions are decided.
  bool isSimd = false;    ///< Of the innermost loop of the band.
  std::optional<Lockstep> lockstep;
  VariableList tallied; ///< The scattered arrays of which each thread has a copy.
};

/// Each iteration holds a reduction or a ragged loop, which threads may share. The kernel's reductions are
/// those of that loop.
struct Rows {
  std::size_t innerLoop = 0; ///< Its position in the body.
  ExprPtr redoIf;            ///< When a row's totals show that their order may have mattered.
  ExprPtr gaveUp;            ///< Rows that store cannot be redone. They set this element instead.
  bool isUniform = false;    ///< All rows are as long.
  bool areAdjacent = false;  ///< Neighbouring rows, and not a row's entries, are neighbours in memory.
  bool isCollapsed = false;  ///< Its loop stands for a nest, and the CPU does better without that.
  VariableList state;        ///< The scalars that a row keeps from before its loop.
  VariableList lengthArrays; ///< The host's arrays that may decide the rows' lengths.
};

/// Iterations add to the elements of one array.
struct Histogram {};

/// Iterations take random numbers.
struct Drawing {
  ExprPtr draws; ///< How many each takes.
};

/// The band runs as a wavefront, a diagonal at a time.
struct Fronts {
  int skew = 0;
  bool isHeavy = false; ///< One point takes as long as a launch.
  std::vector<ExprPtr> prefetches;
};

/// The iterations of a single loop are sorted into levels at run time. Only for a device.
struct Levels {
  const Variable *otherTrip = nullptr;
  Body inspection; ///< Assigns `otherTrip` each iteration whose element this one reads.
};

/// A block of a device's threads runs each iteration, and shares the inner loops that have a Sharing.
struct Teams {
  const Variable *number = nullptr; ///< Of the team, which chooses its work arrays.
  ExprPtr most;                     ///< Precomputable: how many teams have work arrays.
  ExprPtr width;                    ///< Precomputable: about the iterations of its widest shared nest.
  ExprPtr isChosen;                 ///< Precomputable. Otherwise the plan's next kernel runs in its place.
};

using Schedule = Choice<DeviceMap, CpuNest, Rows, Histogram, Drawing, Fronts, Levels, Teams>;

/// For a kernel that also runs the iterations after an error branch, whose data may be anything.
struct Speculation {
  VariableList checkedArrays; ///< Host arrays whose accesses are held against their footprints.
  bool limitsTrips = false;   ///< It checks the trips of inner loops.
};

/// For a map among several that follow each other, and hand scalars on without the host.
struct Relay {
  VariableList scalars; ///< The same for all those maps.
  bool isFirst = false;
  bool isLast = false;
  Body conclusion; ///< Scalar code, which the thread that gets the totals runs.
};

/// Something that a kernel takes from its launcher.
struct Capture {
  enum class Kind : std::uint8_t {
    Value,
    EntryValue, ///< What a private scalar starts from.
    Table,
    Input,
    Output,
    Stream,
    WorkerCopies, ///< A private array, in a block of memory for all the workers.
  };
  Kind kind;
  const Variable *variable;
};

struct Kernel {
  Schedule schedule;
  Location location;
  std::vector<BandLoop> band;    ///< Outermost first.
  std::vector<int> fastestFirst; ///< The parallel loops, by how well they suit neighbouring threads.
  Body body;                     ///< One iteration.
  VariableList privates;
  VariableList keepEntryValue; ///< Those of the privates that start from the launcher's value.
  VariableList privateArrays;
  VariableList scattered; ///< Only ever added to, at elements that iterations may share.
  std::vector<Reduction> reductions;
  std::vector<Selection> selections;
  std::optional<Speculation> speculation;
  std::optional<Relay> relay;
  std::vector<Capture> captures;

  /// Whether nvcc compiles it.
  bool isForDevice() const { return !schedule.is<CpuNest>(); }
  bool isSearch() const;
  bool inLockstep() const;
  bool isAllParallel() const { return fastestFirst.size() == band.size(); }
  bool isRectangular() const { return std::ranges::all_of(band, &BandLoop::rectangular); }
  bool limitsTrips() const { return speculation && speculation->limitsTrips; }
  bool checks(const Variable *array) const { return speculation && has(speculation->checkedArrays, array); }
  /// Whether it hands anything back to its launcher.
  bool hasTotals() const { return !reductions.empty() || !selections.empty() || hasAbandon(body); }
  VariableList captured(std::initializer_list<Capture::Kind> kinds) const;
  bool usesWorkers() const { return !captured({Capture::Kind::WorkerCopies}).empty(); }
};

} // namespace f90cuda::loops
