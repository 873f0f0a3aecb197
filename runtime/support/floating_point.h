// The floating-point environment. Kernels round to nearest, never trap, and raise no exact set of flags, so a
// program that depends on anything else runs its original code.
#pragma once

#include <span>

namespace f90cuda::runtime {

class LoadedObject;

// Bits of MXCSR, which governs all arithmetic in single and double precision.
constexpr unsigned exceptionFlags = 0x003f;
constexpr unsigned flushModes = 0x8040; ///< Subnormal results, and subnormal operands, count as zero.
constexpr unsigned defaultModes = 0x1f80;

// The clobber keeps the loads and stores of the arithmetic between these on its own side of them.
inline unsigned controlAndStatus() {
  unsigned bits = 0;
  asm volatile("stmxcsr %0" : "=m"(bits) : : "memory");
  return bits;
}
inline void setControlAndStatus(unsigned bits) { asm volatile("ldmxcsr %0" : : "m"(bits) : "memory"); }

/// The default modes, with both flush modes if they were on at the first call. Linking with -Ofast does that.
unsigned startingModes();

inline bool trapsOrRoundsSpecially() {
  return (controlAndStatus() & ~(exceptionFlags | flushModes)) != defaultModes;
}
/// Threads can follow this mode, but a device cannot.
inline bool asksForFlushToZero() { return (controlAndStatus() & flushModes & ~startingModes()) != 0; }

/// Whether the program or one of its own libraries is linked with a routine that reads the exception flags.
bool mayReadExceptionFlags(std::span<const LoadedObject> all);

} // namespace f90cuda::runtime
