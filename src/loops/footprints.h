// Which elements of the host's arrays a region reaches, and how much work it is. Both depend on values that
// are known only at run time, so they are a small program that the launcher runs: the region's loops and
// branches, over intervals.
#pragma once

#include "loops/intervals.h"
#include "loops/match.h"

namespace f90cuda::loops {

struct FootprintStep;
using Footprints = std::vector<FootprintStep>;

struct Touch {
  enum class Use : std::uint8_t {
    Read,
    Write,
    Overwrite, ///< Stores all of the box before anything reads it.
    ReadBack,  ///< Reads an array that is overwritten.
  };
  const Variable *array = nullptr;
  Use use = Use::Read;
  bool isSure = false; ///< Every corner of the box is reached.
  std::vector<Choice<AffineInterval, IntervalExpr>> subscripts;
};

/// Those of neighbouring statements.
struct Touches {
  std::vector<Touch> list;
};

/// How often some statements run.
struct Repetitions {
  std::string loopCount; ///< That of the nearest Do around them, if there is one.
  /// For each While between that and them, the counter of its trips. Null if they are a guess.
  VariableList whileTrips;
  std::int64_t guessedTrips = 0;
  double share = 1; ///< Of all those, under a choice that the launcher cannot foresee.

  bool isOnce() const { return loopCount.empty() && whileTrips.empty() && share == 1; }
};

struct AddWork {
  Repetitions times;
  int operations = 0;
  int bytes = 0; ///< Of the host's arrays.
  int privateBytes = 0;
  int temporaryBytes = 0;
  int testBytes = 0;
  int scatteredSums = 0;
  int kernelOperations = 0; ///< Those that the original code has no need of.
  bool isMatmulTerm = false;
};

/// The library's routine does far less than the loops that it stands for.
struct AddMatmulWork {
  Repetitions times;
  ExprPtr rows;
  ExprPtr columns;
  ExprPtr depth;
  int elementBytes = 0;
};

/// Runs `body` if the loop has any trips.
struct OverLoop {
  std::string values; ///< Names the interval of its index.
  std::string count;  ///< Names its trips, over all the times that it starts.
  IntervalRange bounds;
  Repetitions times;
  const Variable *tripCounter = nullptr; ///< Set if earlier executions tell its typical trips.
  ExprPtr exactCount;                    ///< Set if the arrays that bound ragged rows tell `count`.
  bool isSharedByThreads = false;        ///< Its trips count as parallelism.
  Footprints body;
};

/// Names the part of an interval that a comparison lets through.
struct Narrow {
  std::string name;
  std::string whole;
  ExprPtr least; ///< Either may be null.
  ExprPtr most;
};

struct IsNotEmpty {
  std::string interval;
};

struct When {
  std::vector<Choice<ExprPtr, IsNotEmpty>> tests;
  Footprints body;
};

struct FootprintStep : Choice<Touches, AddWork, AddMatmulWork, OverLoop, Narrow, When> {};

} // namespace f90cuda::loops
