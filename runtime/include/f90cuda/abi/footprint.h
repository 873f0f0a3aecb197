// What a launcher tells the runtime of the memory and the work of one execution.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda::inline v2 {

/// Host addresses from `begin` up to `end`.
struct Span {
  static constexpr std::uintptr_t unbounded = UINTPTR_MAX;
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  bool empty() const { return begin >= end; }
};

/// The bytes that one execution of a region may touch through one array or scalar.
struct Footprint {
  const char *name = "";
  Span reads; ///< Hulls. An `end` of Span::unbounded means as far as the object that holds `begin` goes.
  Span writes;
  /// Where the subscripts' ranges go past the declared bounds. The runtime adds what the actual argument has.
  Span readsBeyond;
  Span writesBeyond;
  /// Bytes that surely belong to the array. Any of `reads` and `writes` outside it are an estimate from a
  /// declaration that may lie, and go to a device only if they are inside one known object.
  Span certain;
  bool assumedSize = false; ///< An estimate that passes the end of its known object may be cut there.
  bool wholeObject =
      false; ///< `certain` is all of a variable that is neither a dummy nor a pointer's target.
  bool overwritten = false; ///< Every byte of `writes` is stored, and none is read before that.
  bool hostOnly = false;    ///< A scalar, which the launcher itself reads or writes on the host.
  bool isScattered = false; ///< Iterations add to elements of it that they may share.
  int family =
      0; ///< Footprints of one non-zero family are different components, however their hulls overlap.
  /// If `period` is not zero, it touches only `slice`, and the same bytes of each later period.
  Span slice;
  std::uintptr_t period = 0;
  int touches = 0;         ///< How many boxes of elements the launcher has added to it.
  std::intptr_t shift = 0; ///< Set by Execution::prepare: what to add to a host address on the chosen target.
};

/// Estimates for one execution of a region.
struct Work {
  double operations = 0;
  double bytes = 0;       ///< Loaded and stored. A launcher counts only the program's own arrays here.
  double parallelism = 0; ///< Independent iterations. 1 for work that only follows its data to the device.
  int launches = 1;
  bool mayAbandon = false; ///< It pays for a checkpoint.
  bool usesDoubles = true;
  bool vectorizes = false;     ///< Even the original code does.
  bool mayBeHeld = false;      ///< On a device it is one map, which goes through Execution::hold.
  bool gainsOnOneCore = false; ///< Its CPU kernel fills SIMD lanes in a way that the original code cannot.
  bool needsDevice = false;    ///< It has no kernel for the CPU.
  bool losesOnThreads = false; ///< Its CPU kernel is slower than the original code.
  bool onlyDeviceAbandons = false;
  double temporaryBytes = 0;
  double privateBytes = 0;     ///< In large work arrays, which a core's cache holds and a GPU's does not.
  double testBytes = 0;        ///< In kernels that only prepare for the others, unlike the original code.
  double scatteredSums = 0;    ///< Additions to elements that iterations may share.
  double kernelOperations = 0; ///< Beyond `operations`, where the original code has a quicker way.
  // The runtime works these out.
  double binBytes = 0;        ///< Of those elements.
  int touches = 0;            ///< Of all the footprints.
  double untouchedBytes = 0;  ///< In pages that a run on the host would be the first to use.
  double checkpointBytes = 0; ///< Loaded and stored. It includes `testBytes`.
};

} // namespace f90cuda::inline v2
