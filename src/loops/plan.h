// A region's kernels, and the order in which its launcher runs them.
#pragma once

#include "loops/intervals.h"
#include "loops/kernel.h"

#include <deque>
#include <map>

namespace f90cuda::loops {

struct Step;
using Steps = std::vector<Step>;

/// Two bounds on the trips of a loop that is not rectangular. The lower of them counts.
struct MostTrips {
  IntervalRange byBounds;
  IntervalRange bySpan;
};

/// A kernel that only copies all of a temporary to all of a host array. A device may exchange their memory
/// instead.
struct CopyBack {
  const Variable *target = nullptr;
  const Variable *temporary = nullptr;
};

struct Launch {
  std::size_t kernel = 0;
  std::map<std::size_t, MostTrips> mostTrips; ///< By level of the band.
  std::optional<CopyBack> copyBack;
};

struct Branch {
  ExprPtr condition;
  Steps taken;
  Steps otherwise;
  /// Set if `taken` only tests these arrays and whole numbers, so that a device need not repeat what passed.
  VariableList tested;
};

/// A loop of launches.
struct Repeat {
  Range range;
  Steps body;
};

/// A Stmt is work on scalars, which the launcher does itself.
struct Step : Choice<Launch, Routine, Stmt, Branch, Repeat> {};

/// An array's first stride, as far as it is known at compile time.
enum class FirstStride : std::uint8_t { One, Any, Interleaved };

/// An array that the launcher provides.
struct Allocation {
  enum class Kind : std::uint8_t { Table, Shared, PerWorker };
  Kind kind;
  const Variable *array;
  FirstStride stride = FirstStride::One;
};

/// What the launcher does on one kind of target. Everything is allocated before the first step, after which
/// there is no way back.
struct Sequence {
  Steps steps;
  std::vector<Allocation> allocations;
  bool hasWorkersInLockstep = false;
  bool needsStopFlag = false; ///< By which a speculating kernel's threads tell each other to give up.
};

struct Plan {
  std::deque<Kernel> kernels;
  Body reallocations; ///< Tests that the launcher makes before it chooses a target.
  Sequence device;
  Sequence cpu;        ///< Empty if the original code is to run instead.
  ExprPtr parallelism; ///< Precomputable: the iterations of the widest device kernel.
  /// Precomputable: whether the device's kernels have iterations enough for the length of their inner loops.
  ExprPtr wideEnough;

  /// Null unless the step is a Launch.
  const Kernel *launchedBy(const Step &step) const;
  /// One entry for each Launch or Routine at any depth, with null for a Routine.
  std::vector<const Kernel *> launchesIn(const Steps &steps) const;
  /// Whether the steps call a routine of that kind. All targets call the same.
  template <class Kind> bool calls() const;
  bool drawsRandomNumbers() const;
  /// Whether a kernel has that schedule.
  template <class Kind> bool schedules() const {
    return std::ranges::any_of(kernels, [](const Kernel &kernel) { return kernel.schedule.is<Kind>(); });
  }
};

/// Visits every step at any depth, parents first.
void walk(const Steps &steps, const std::function<void(const Step &)> &visit);
void modify(Steps &steps, const std::function<void(Step &)> &visit);

/// Of the copies that the workers have of a private array.
FirstStride privateStride(const Kernel &kernel);

template <class Kind> bool Plan::calls() const {
  bool found = false;
  walk(device.steps, [&](const Step &step) {
    const auto *routine = step.as<Routine>();
    found = found || (routine && routine->is<Kind>());
  });
  return found;
}

} // namespace f90cuda::loops
