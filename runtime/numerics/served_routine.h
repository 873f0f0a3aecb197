// What passes between the entry point of the thunks and the code for each library.
#pragma once

#include "f90cuda/abi/notices.h"
#include "f90cuda/abi/served_calls.h"
#include "support/span.h"

#include <array>
#include <functional>
#include <span>
#include <tuple>

namespace f90cuda {
extern Module numericsModule;
}

namespace f90cuda::runtime::numerics {

/// The arguments of a call. These libraries take only addresses and integers, so all are passed alike, and a
/// routine ignores those that it does not have.
using Words = std::array<std::uintptr_t, 16>;

template <class Result, class Function> Result callWith(Function *routine, const Words &words) {
  return std::apply(
      [&](auto... word) { return reinterpret_cast<Result (*)(decltype(word)...)>(routine)(word...); }, words);
}

template <class T> const T *argumentAt(std::uintptr_t word) {
  return static_cast<const T *>(pointerTo(word));
}

/// Gives the notice for bytes that the host is about to use.
inline void noticeOnHost(Span span, bool isWritten) {
  if (f90cuda2_resident != 0)
    (isWritten ? f90cuda2_write : f90cuda2_read)(static_cast<std::int64_t>(span.begin),
                                                 static_cast<std::int64_t>(span.end));
}

struct HostSpeed {
  double operations = 0; ///< Of one thread in a second, in floating point.
  int threads = 1;
};

struct Estimate {
  /// The host's wait for the device, as a count of launches.
  static constexpr int waiting = 4;
  double operations = 0;
  double bytes = 0;    ///< Of the arrays.
  double gpuBytes = 0; ///< Loaded and stored by all the kernels.
  int launches = 1;
  bool usesDoubles = true;
  HostSpeed host;
};

/// One call that works on arrays.
class Job {
public:
  static constexpr int mostArrays = 4;
  Footprint arrays[mostArrays];
  int arrayCount = 0;
  bool suitsDevice = true;
  bool solves = false; ///< Its results are terms of its sums, so it is tested afterwards, and may be undone.

  std::span<Footprint> footprints() { return {arrays, static_cast<std::size_t>(arrayCount)}; }
  std::span<const Footprint> footprints() const { return {arrays, static_cast<std::size_t>(arrayCount)}; }
  Footprint &addArray(const char *name, Span span, bool isRead, bool isWritten) {
    return arrays[arrayCount++] = {.name = name,
                                   .reads = isRead ? span : Span{},
                                   .writes = isWritten ? span : Span{},
                                   .certain = span,
                                   .overwritten = !isRead};
  }

  virtual Estimate estimate() const = 0;
  /// Whether an attempt to load its CUDA library has failed.
  virtual bool lacksLibrary() const = 0;
  /// What a run on the GPU would now cost once only: loading that library, and making plans.
  virtual double setUpSeconds() const = 0;
  /// Whether no order of its sums can overflow, with the numbers that are now on the device.
  virtual bool staysInRange(Execution &execution) const = 0;
  /// False if it has changed nothing, and the user's library must do it.
  virtual bool runOnGpu(Execution &execution) = 0;
  /// Gives the simulated device's memory to the user's library.
  virtual void runOnSim() = 0;

protected:
  ~Job() = default;
};

class Server {
public:
  /// Whether the call needs neither notices nor a place, as on one of the program's own threads.
  virtual bool standsAside() = 0;
  /// Runs the job on a device, or else makes its arrays current on the host and returns false.
  virtual bool offload(Job &job) = 0;
  /// Every call of the user's library goes through this.
  virtual void inLibrary(const std::function<void()> &call) = 0;

protected:
  ~Server() = default;
};

/// Any thread may call one.
class ServedRoutine {
public:
  virtual ~ServedRoutine() = default;
  virtual ReturnRegisters call(const Words &words, Server &server) = 0;
};

} // namespace f90cuda::runtime::numerics
