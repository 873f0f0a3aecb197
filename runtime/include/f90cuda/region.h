// All that a generated launcher needs.
#pragma once

#include "f90cuda/map.h"
#include "f90cuda/math.h"
#include "f90cuda/operand.h"

namespace f90cuda {

/// What a launcher tells the host program; the same values as the compiler's ir::LaunchStatus.
constexpr std::int32_t declined = 0;
constexpr std::int32_t ran = 1;
constexpr std::int32_t reshape = 2;

/// Chooses a place and moves the data there. False if the original code is to run.
template <int Count>
bool begin(Execution &execution, Footprint *const (&footprints)[Count], const Work &work) {
  return execution.choose(footprints, Count, work) != Place::Original && execution.prepare();
}

/// An element at the execution's place, for the launcher's own statements.
template <class T> T readElement(Execution &execution, const T *address) {
  T value;
  execution.read(&value, address, sizeof value);
  return value;
}

/// Keeps the footprints of one array's linearised subscripts apart: `inner` is the part below `stride`.
inline bool fitsWithin(Interval inner, Index stride) {
  return inner.empty() || (inner.bounded() && inner.high - inner.low < (stride < 0 ? -stride : stride));
}

} // namespace f90cuda
