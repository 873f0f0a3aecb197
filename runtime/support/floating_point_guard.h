// Keeps arithmetic that is not the program's from tripping its traps, or raising flags that STOP reports.
#pragma once

#include "support/floating_point.h"

namespace f90cuda::runtime {

class FloatingPointGuard {
public:
  FloatingPointGuard() : saved_(controlAndStatus()) { setControlAndStatus(startingModes()); }
  ~FloatingPointGuard() { setControlAndStatus(saved_); }
  FloatingPointGuard(const FloatingPointGuard &) = delete;
  FloatingPointGuard &operator=(const FloatingPointGuard &) = delete;

private:
  unsigned saved_;
};

} // namespace f90cuda::runtime
