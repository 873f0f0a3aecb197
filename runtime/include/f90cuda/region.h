// All that a generated launcher needs.
#pragma once

#include "f90cuda/abi/launch_status.h"
#include "f90cuda/device/math.h"
#include "f90cuda/launch/compared.h"
#include "f90cuda/launch/map.h"
#include "f90cuda/launch/routes.h"

// A launcher is long and has no loops that matter, so optimising it would only slow the build.
#ifdef __clang__
#define F90CUDA_LAUNCHER static
#else
#define F90CUDA_LAUNCHER __attribute__((noinline, optimize("O0"))) static
#endif

namespace f90cuda {

/// Chooses a place and moves the data there. False if the original code is to run.
template <int Count>
bool begin(Execution &execution, Footprint *const (&footprints)[Count], const Work &work) {
  return execution.choose(footprints, Count, work) != Place::Original && execution.prepare();
}

inline bool begin(Execution &execution, const Work &work) {
  return execution.choose(nullptr, 0, work) != Place::Original && execution.prepare();
}

inline std::int32_t decline(Execution &execution, const char *reason) {
  execution.decline(reason);
  return declined;
}

/// A scalar of a test that failed.
struct Tested {
  const char *name;
  double value;
};

std::int32_t decline(Execution &execution, const char *reason, const Tested *values, int count);

template <int Count>
std::int32_t decline(Execution &execution, const char *reason, const Tested (&values)[Count]) {
  return decline(execution, reason, values, Count);
}

inline std::int32_t askToReshape(Execution &execution) {
  execution.postpone();
  return reshape;
}

inline std::int32_t abandonRegion(Execution &execution) { return decline(execution, "it was abandoned"); }

template <int Count> std::int32_t setAside(Execution &execution, const Compared (&operands)[Count]) {
  execution.setAside(operands, Count);
  return toBeCompared;
}

inline std::int32_t setAside(Execution &execution) {
  execution.setAside(nullptr, 0);
  return toBeCompared;
}

/// A key that changes when `key` does, or the value.
inline std::uint64_t mixValue(std::uint64_t key, std::uint64_t value) {
  constexpr std::uint64_t oddMultiplier = 0x9e3779b97f4a7c15;
  return (key ^ key >> 32) * oddMultiplier + value;
}

/// The same for an array: its elements may have changed, or it is other memory.
inline std::uint64_t mixVersion(std::uint64_t key, Execution &execution, const ArrayLayout &array) {
  if (!execution.onDevice()) return key;
  for (int dimension = 0; dimension < array.rank(); ++dimension)
    key = mixValue(mixValue(key, array.lower(dimension)), array.stride(dimension));
  return mixValue(mixValue(key, array.first()), execution.version(array));
}

/// An element at the execution's place, for the launcher's own statements.
template <class T> T readElement(Execution &execution, const T *address) {
  T value;
  execution.read(&value, address, sizeof value);
  return value;
}

} // namespace f90cuda
